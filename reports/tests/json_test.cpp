#include "reports/formats/json_report.hpp"
#include "reports/tests/samples.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::testing;
using namespace std::chrono_literals;

namespace {

Report reread(const Report& report) { return read_json_report(render_json(report), "r.json"); }

std::string refusal_of(const std::string& text) {
  try {
    read_json_report(text, "r.json");
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("a report reads back as it was written") {
  for (const auto& [name, report] : sample_endings(std::string("\0\x1b\"\\ ##[x] 😀", 15))) {
    INFO(name);
    const Report read = reread(report);
    CHECK(render_json(read) == render_json(report));
    CHECK(exit_code(read) == exit_code(report));
    CHECK(read.cut == report.cut);
    CHECK(read.sources == report.sources);
  }
}

TEST_CASE("what a gate, a shard, a scan and a relay add is kept") {
  const auto all = sample_endings();
  const Report gated = reread(all.at("passes with an inherited finding"));
  CHECK(gated.cells[1].attribution == Attribution::Inherited);
  CHECK(gated.cells[1].at_base == "SURVIVED there too");
  CHECK(gated.cells[1].place.value().end == Position{2, 10});
  CHECK(gated.gate.value().proof_changes.at(0).detail == "it is gone");
  CHECK(gated.baselines[0].checks == std::vector<std::string>{"small", "group: limit"});
  CHECK(reread(all.at("passes as a shard")).shard.value().count == 3);
  CHECK(reread(all.at("passes by its score")).cells[0].origin.value().killing_check == "limit");

  Report traced = sample_report();
  traced.cells[0].timeline = {
      {"nats", {{5us, 1, "upstream", "PUB", "a", 9, "held", 8us}}, {{"stall", "hold", 2us, 8us}}, {6us}}};
  CHECK(reread(traced).cells[0].timeline == traced.cells[0].timeline);
}

TEST_CASE("a report without the newer keys opens, and an incomplete one still fails") {
  const std::string old =
      R"({"schemaVersion": 1, "complete": true, "revision": null, "shard": null, "later": [],
    "cells": [{"id": "1", "name": "D3", "line": null, "verdict": "KILLED", "reason": null, "log": null}]})";
  CHECK(exit_code(read_json_report(old, "r.json")) == ExitCode::Ok);
  const Report cut = read_json_report(replace_all(old, "true", "false"), "r.json");
  CHECK_FALSE(is_complete(cut));
  CHECK(exit_code(cut) != ExitCode::Ok);
}

TEST_CASE("a file that is no sound report is refused with the place of its fault") {
  const std::string good = render_json(sample_endings().at("passes as a shard"));
  const auto damaged = [&](const std::string& from, const std::string& to) {
    return refusal_of(replace_all(good, from, to));
  };
  CHECK(refusal_of(" \n") == "r.json is empty, not a report");
  CHECK_THAT(refusal_of(good.substr(0, 300)), Has("r.json is not valid JSON") && Has("line"));
  for (const char* foreign : {"[]", "7", R"({"mutations": []})", R"({"schemaVersion": "2", "files": {}})",
                              R"({"schemaVersion": 0})"})
    CHECK_THAT(refusal_of(foreign), Has("r.json is not a reproof report"));
  CHECK_THAT(refusal_of(std::string(100'000, '[') + std::string(100'000, ']')), Has("not a reproof report"));
  CHECK_THAT(damaged("\"schemaVersion\": 1", "\"schemaVersion\": 2"), Has("use a newer reproof"));
  CHECK_THAT(damaged("\"notices\"", R"("kind": "regress", "notices")"), Has("regress"));
  CHECK(damaged("\"notices\"", R"("kind": "later", "notices")") == "accepted");
  CHECK_THAT(damaged("\"cells\"", "\"cell\""), Has("cells is missing"));
  CHECK_THAT(damaged("\"verdict\"", "\"result\""), Has("cells[0].verdict is missing"));
  CHECK_THAT(damaged("\"verdict\": \"KILLED\"", "\"verdict\": \"DEAD\""),
             Has("cells[0].verdict is \"DEAD\""));
  CHECK_THAT(damaged("\"runs\": 2", "\"runs\": -2"), Has("cells[0].runs must be a whole number"));
  CHECK_THAT(damaged("\"jobs\": 2", "\"jobs\": 99999999999"), Has("jobs is too large"));
  CHECK(damaged("\"jobs\": 2", "\"jobs\": 4294967295") == "accepted");
  CHECK_THAT(damaged("\"small\"", "1"), Has("baselines[0].checks[0] must be a string"));
  CHECK_THAT(damaged("\"index\": 1", "\"index\": 3"), Has("shard.index must be below"));
  CHECK_THAT(damaged("\"column\": 10", "\"column\": 4"), Has("cells[0].place must"));
  CHECK_THAT(damaged("\"complete\": true", "\"complete\": false"), Has("complete is false"));
  CHECK_THAT(damaged("\"notices\"", "\"scan\": {}, \"notices\""), Has("cells[0].operator is missing"));
}

TEST_CASE("an incomplete report without a cut gets the one that its cells show") {
  const auto cut_of = [](const std::string& cell, const std::string& more = "") {
    return read_json_report(R"({"schemaVersion": 1, "complete": false, )" + more +
                                R"("cells": [{"id": "1", "name": "a", "operator": "negate", )" + cell + "}]}",
                            "r.json")
        .cut;
  };
  const std::string not_run = R"("verdict": "NOT-RUN")";
  CHECK(cut_of(not_run) == EarlyEnd::Signal);
  CHECK(cut_of(not_run, R"("scan": {}, )") == EarlyEnd::Signal);
  CHECK(cut_of(not_run, R"("scan": {"listed": true}, )") == EarlyEnd::None);
  CHECK(cut_of(not_run + R"(, "reason": "red-baseline")") == EarlyEnd::None);
  CHECK(cut_of(R"("verdict": "INCONCLUSIVE", "reason": "tree-moved")") == EarlyEnd::TreeMoved);
}

TEST_CASE("a cell's place counts from 1 and runs forwards") {
  const auto at = [](Position start, Position end, std::size_t line = 1) {
    return refusal_of(render_json({.cells = {{.line = line, .place = Place{start, end}}}}));
  };
  CHECK(at({1, 1}, {1, 1}) == "accepted");
  CHECK_THAT(at({1, 1}, {1, 1}, 0), Has("cells[0].line must be 1 or more"));
  for (const std::string& refusal : {at({0, 1}, {1, 1}), at({1, 0}, {1, 1}), at({1, 1}, {2, 0})})
    CHECK_THAT(refusal, Has("cells[0].place must count from 1"));
}
