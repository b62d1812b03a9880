#include "reports/formats/json_report.hpp"
#include "reports/formats/summary.hpp"
#include "reports/progress.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace std::chrono_literals;

namespace {

Report report_of(const std::vector<Verdict>& verdicts) {
  Report report;
  for (const Verdict verdict : verdicts) report.cells.push_back({.verdict = verdict});
  return report;
}

}  // namespace

TEST_CASE("the score counts kills, survivors and unreached cells only") {
  using enum Verdict;
  CHECK(score(report_of({Killed, Survived, Unreached, Killed, Inconclusive, WrongRed, Error, Ungradable})) ==
        50.0);
  CHECK_FALSE(score(report_of({Inconclusive})));
}

TEST_CASE("the exit code names the gravest thing that happened") {
  Report report = report_of({Verdict::Killed, Verdict::Survived});
  CHECK(exit_code(report) == ExitCode::Finding);
  report.cells[1].expected = Verdict::Survived;
  CHECK(exit_code(report) == ExitCode::Ok);
  report.cut = EarlyEnd::TreeMoved;
  CHECK(exit_code(report) == ExitCode::Finding);
  report.cut = EarlyEnd::Deadline;
  CHECK(exit_code(report) == ExitCode::Deadline);
  report.cells[0].reason = Reason::RedBaseline;
  CHECK(exit_code(report) == ExitCode::RedBaseline);
  report.cut = EarlyEnd::TreeUnsafe;
  CHECK(exit_code(report) == ExitCode::TreeUnsafe);
}

TEST_CASE("every verdict parses from its name") {
  for (const Verdict verdict : all_verdicts) CHECK(parse_verdict(name_of(verdict)) == verdict);
  CHECK_FALSE(parse_verdict("killed"));
}

TEST_CASE("names and suite output stay text") {
  Report report = report_of({Verdict::WrongRed});
  report.cells[0].name = std::string("a\x1b[2J\nKILLED\xFF\0", 14);
  report.cells[0].why = "one\n::error::two ##[error]";
  CHECK_THAT(render_summary(report, {}), Has("WRONG-RED    a\\x1b[2J\\x0aKILLED\uFFFD\\x00\n") &&
                                             Has("\\::error") && !Has("##[") && !Has("\x1b"));
  CHECK_THAT(render_json(report), Has("\"a\\u001b[2J\\nKILLED\uFFFD\\u0000\""));
}

TEST_CASE("wire evidence is in both reports") {
  Report report = report_of({Verdict::Survived});
  report.cells[0].wire = {{"nats", "stall", "upstream", "HPUB", "$KV.leases.a", 1, 2}};
  CHECK_THAT(render_summary(report, {}), Has("during `stall`: HPUB $KV.leases.a, 1 → 2"));
  CHECK_THAT(render_json(report), Has("\"rule\": \"stall\"") && Has("\"mutant\": 2"));
}

TEST_CASE("time left follows the mean step and the jobs") {
  CHECK_FALSE(time_left({.done = 0, .total = 9}));
  CHECK(time_left({.done = 2, .total = 10, .jobs = 2, .spent = 20s, .under_way = 4s}) == 38s);
  CHECK(time_left({.done = 2, .total = 3, .jobs = 2, .spent = 20s, .under_way = 40s}) == 0s);
  CHECK_FALSE(time_left({.done = 9, .total = 9}));
}
