// What every format says about a run.

#include "reports/digest.hpp"

#include "reports/gate_outcome.hpp"
#include "reports/tests/samples.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// A line for each but the notices.
std::string remarks(const Report& report) {
  std::vector<std::string> lines;
  for (const Remark& remark : remarks_on(report)) {
    if (remark.topic == Remark::Topic::Notice) continue;
    const char* level = remark.level == Level::Failure ? "fail"
                        : remark.level == Level::Note  ? "note"
                                                       : "warn";
    lines.push_back(level + (": " + remark.text));
  }
  return join(lines, "\n");
}

Report scan_of(const std::vector<Verdict>& verdicts, const ScanRecord& scan = {}) {
  Report report{.scan = scan};
  for (const Verdict verdict : verdicts)
    report.cells.push_back({.verdict = verdict, .origin = OriginRecord()});
  return report;
}

bool passes(const Report& report) { return exit_code(report) == ExitCode::Ok; }

}  // namespace

TEST_CASE("each sample run ends as its name says") {
  for (const auto& [name, report] : sample_endings()) {
    INFO(name);
    CHECK(passes(report) == name.starts_with("passes"));
  }
}

TEST_CASE("a scan passes by its score, or with no finding") {
  using enum Verdict;
  CHECK(passes(scan_of({Killed, Killed, Killed, Killed, Error})));
  for (const Verdict finding : {Survived, Unreached, Ungradable})
    CHECK_FALSE(passes(scan_of({Killed, finding})));
  CHECK(passes(scan_of({Killed, Survived}, {.min_score = 50})));
  CHECK_FALSE(passes(scan_of({Killed, Survived}, {.min_score = 50.5})));
  CHECK_FALSE(passes(scan_of({Inconclusive})));
  CHECK_FALSE(passes(scan_of({Inconclusive}, {.only_changes = true})));
  CHECK(passes(scan_of({Ignored}, {.only_changes = true})));
  CHECK_FALSE(passes(scan_of({Ignored})));

  Report interrupted = scan_of({Killed});
  interrupted.cut = EarlyEnd::Signal;
  CHECK_FALSE(passes(interrupted));
}

TEST_CASE("a scan that leaves more than a fifth of its mutants ungraded fails, whatever its score") {
  using enum Verdict;
  CHECK(passes(scan_of({Killed, Killed, Killed, Killed, Inconclusive, Ignored})));
  for (const Verdict ungraded : {Inconclusive, Error, Ungradable}) {
    const Report report = scan_of({Killed, Killed, Killed, ungraded, Ignored}, {.min_score = 50});
    CHECK_FALSE(passes(report));
    CHECK(remarks(report) == "fail: 1 of 4 mutants were left ungraded, which is more than a fifth");
    CHECK_THAT(totals(report), Has("score 100% of 3 graded"));
  }
}

TEST_CASE("one shard of a scan leaves the score to the merge") {
  Report report = scan_of({Verdict::Survived}, {.min_score = 90});
  report.shard = {.count = 2};
  CHECK(passes(report));
  CHECK(remarks(report) == "note: this is only shard 0/2; `reproof merge` gives the result of all shards");
  report.shard = {.count = 1};
  CHECK_FALSE(passes(report));
  CHECK(remarks(report) == "fail: the score is below --min-score 90");
  report = scan_of({Verdict::Survived});
  report.shard = {.count = 2};
  CHECK_FALSE(passes(report));
}

TEST_CASE("a cell's standing follows its verdict and its run") {
  const auto second = [](const std::string& name) {
    const Report report = ending(name);
    return standing_of(report.cells[1], exit_code(report));
  };
  CHECK(second("passes") == Standing::Passed);
  CHECK(second("passes with an expected survivor") == Standing::Passed);
  CHECK(second("passes by its score") == Standing::Tolerated);
  CHECK(second("passes with a timeout") == Standing::NoEvidence);
  CHECK(second("passes with an inherited finding") == Standing::Inherited);
  CHECK(second("fails with an unexpected kill") == Standing::Failed);
  CHECK(second("fails with NOT-RUN") == Standing::NotRun);
  CHECK(standing_of({.verdict = Verdict::Ignored}, ExitCode::Ok) == Standing::Ignored);
}

TEST_CASE("the headline gives the first cause of a failure, and what a pass overlooks") {
  const std::map<std::string, std::string> headlines{
      {"passes", "Passed"},
      {"passes as a shard", "Passed in shard 1/3"},
      {"passes as a list", "Listed, not graded"},
      {"passes by its score", "Passed, with 1 tolerated finding"},
      {"passes with an inherited finding", "Passed, with 1 inherited finding, 1 changed proof"},
      {"fails with SURVIVED", "Failed with exit code 1: 1 cell needs action"},
      {"fails with a gate's fault", "Failed with exit code 1"},
      {"fails with a red baseline", "Failed with exit code 4: a baseline is red"},
      {"fails by signal", "Failed with exit code 1: the run was interrupted"},
      {"fails by deadline", "Failed with exit code 5: the deadline cut the run"}};
  for (const auto& [name, expected] : headlines) CHECK(headline(ending(name)) == expected);

  Report unsafe = ending("fails with a red baseline");
  unsafe.cut = EarlyEnd::TreeUnsafe;
  CHECK_THAT(headline(unsafe), Has("exit code 3: the tree could not be restored"));

  CHECK(totals(ending("passes by its score")) == "2 mutants: 1 KILLED, 1 SURVIVED; score 50% of 2 graded");
  CHECK(totals(ending("passes as a list")) == "2 mutants, none run");
  CHECK(totals(Report()) == "0 cells; no score");
}

TEST_CASE("remarks say what no cell does") {
  for (const char* name :
       {"passes", "passes as a list", "passes by its score", "passes with a timeout", "fails with SURVIVED"})
    CHECK(remarks(ending(name)).empty());
  CHECK(remarks(ending("fails with no mutant")) == "fail: nothing was graded: there is no mutant here");
  CHECK(remarks(scan_of({}, {.only_changes = true})) == "warn: nothing was graded: there is no mutant here");
  CHECK(remarks(ending("fails with a red baseline")) ==
        "fail: the run is incomplete: 1 of 2 cells did not run\n"
        "fail: `make check` is red with no mutant: exit 7\nred: small");
  CHECK(remarks_on(ending("fails with a red baseline")).at(1).file == "a.mutations.json");
  CHECK(remarks({.suite_revision = "0123456789abcdef"}) ==
        "note: the suite's files are those of 0123456789ab");
}

TEST_CASE("a gate's sentence counts what it found") {
  const auto sentence = [](std::vector<CellResult> cells, std::optional<ShardRecord> shard = {}) {
    return gate_outcome({.cells = std::move(cells), .gate = GateRecord(), .shard = std::move(shard)})
        .sentence;
  };
  const CellResult kill{.verdict = Verdict::Killed, .runs = 1};
  const CellResult old{.verdict = Verdict::Survived, .runs = 1, .attribution = Attribution::Inherited};
  const CellResult blocked{.reason = Reason::RedBaseline, .attribution = Attribution::Inherited};
  CHECK(sentence({}) == "The gate passes: the change touches no fixture.");
  CHECK(sentence({}, ShardRecord{.count = 2, .total = 1}) == "The gate passes: shard 0/2 is empty.");
  CHECK(sentence({kill, old}) == "The gate passes: 1 cell killed; 1 finding inherited from base.");
  CHECK(sentence({blocked}) ==
        "The gate passes: no cell could run, as at base; 1 cell behind a baseline that is red at base too.");
  CHECK(sentence({old}) == "The gate fails: 1 cell ran and none was killed.");
  CHECK_THAT(sentence({old}, ShardRecord{.count = 2, .total = 2}), Has("unless another shard has a kill"));
  CHECK(sentence({kill, {.verdict = Verdict::Survived}, CellResult()}) ==
        "The gate fails: 1 finding that could not be measured at base; 1 cell not run.");
}

TEST_CASE("a gate words a cut run as any run does") {
  const EarlyEnd cut =
      GENERATE(EarlyEnd::Deadline, EarlyEnd::Signal, EarlyEnd::TreeMoved, EarlyEnd::TreeUnsafe);
  const std::string plain = headline({.cut = cut});
  CHECK(gate_outcome({.cut = cut, .gate = GateRecord()}).sentence ==
        "The gate fails" + plain.substr(plain.find(": ")) + ".");
}

TEST_CASE("a run that is cut after its last cell does not count cells as missing") {
  Report report{.cut = EarlyEnd::Deadline, .cells = {{.verdict = Verdict::Killed}}};
  CHECK(remarks_on(report).at(0).text == "the deadline cut the run: the kills may not be confirmed");
  report.cut = EarlyEnd::TreeMoved;
  CHECK(remarks_on(report).at(0).text == "the project changed during the run");
  report = {.cut = EarlyEnd::Signal, .cells = {{.verdict = Verdict::Survived}}};
  CHECK(remarks_on(report).at(0).text == "the run was interrupted");
}

TEST_CASE("an explanation and an excerpt are bounded") {
  CHECK(explanation({.reason = Reason::Timeout, .why = "too slow"}) == "timeout: too slow");
  CHECK(harmless_excerpt("a\nb\n", 2) == "a\nb");
  CHECK(harmless_excerpt("a\nb\nc", 2) == "a\nb … and 1 more line");
  CHECK(harmless_excerpt(std::string(401, 'x')) == std::string(400, 'x') + "…");
}
