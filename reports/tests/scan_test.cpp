#include <nlohmann/json.hpp>

#include "reports/formats/json_report.hpp"
#include "reports/formats/summary.hpp"
#include "reports/scan_gaps.hpp"
#include "reports/scan_totals.hpp"
#include "reports/test_worth.hpp"
#include "reports/tests/samples.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

using Names = std::vector<std::string>;

CellResult scanned(const std::string& op, std::size_t line, Verdict verdict = Verdict::Survived,
                   GuardPurpose purpose = GuardPurpose::Unknown, const std::string& function = "f") {
  return {.id = op + std::to_string(line),
          .file = "a.c",
          .line = line,
          .verdict = verdict,
          .reason = verdict == Verdict::Survived ? Reason::Reached : Reason::None,
          .origin = OriginRecord{.operator_name = op,
                                 .original = "n > 1",
                                 .function = function,
                                 .guard = GuardRecord{line, "n > 1", purpose}}};
}

}  // namespace

TEST_CASE("findings are grouped by guard, with allocation checks and fast paths last") {
  const Report report{.cells = {scanned("never_fire", 1, Verdict::Survived, GuardPurpose::Allocation),
                                scanned("never_fire", 2, Verdict::Survived, GuardPurpose::FastPath),
                                scanned("gt_to_ge", 3), scanned("gt_to_ge", 4), scanned("never_fire", 4),
                                scanned("negate", 4, Verdict::Killed),
                                scanned("negate", 5, Verdict::Unreached),
                                scanned("negate", 6, Verdict::Survived, GuardPurpose::FastPath)}};
  const std::vector<Gap> gaps = ranked_gaps(report);
  std::vector<std::size_t> lines;
  lines.reserve(gaps.size());
  for (const Gap& gap : gaps) lines.push_back(gap.guard.line);
  CHECK(lines == std::vector<std::size_t>{4, 6, 3, 5, 2, 1});
  CHECK(ids_of(gaps.at(0)) == Names{"gt_to_ge4", "never_fire4"});
  CHECK(gaps.back().rank == 6);
}

TEST_CASE("totals count by file and function, without suppressed mutants") {
  const Report report{.cells = {scanned("negate", 9, Verdict::Unreached, {}, "a"), scanned("negate", 3),
                                scanned("never_fire", 2, Verdict::Killed),
                                scanned("negate", 10, Verdict::Ignored, {}, "a")}};
  const FileTotals file = totals_by_file(report).at(0);
  CHECK(std::tuple(file.totals.mutants, file.totals.killed, file.totals.findings) == std::tuple(3U, 1U, 2U));
  CHECK(file.functions.at(0).line == 2);
  CHECK_FALSE(file.functions.at(0).totals.is_unreached());
  CHECK(file.functions.at(1).totals.is_unreached());
}

TEST_CASE("of two tests that cover each other, one is needed") {
  Report report{.scan = ScanRecord{.tests = {"first", "twin", "idle", "alone"}}};
  for (const Names& killers : {Names{"first", "twin"}, Names{"alone"}})
    report.cells.push_back({.origin = OriginRecord{.killing_tests = killers}});
  const std::vector<TestWorth> tests = worth_of_tests(report);
  Names worths;
  for (const TestWorth& test : tests) worths.emplace_back(name_of(test.worth));
  CHECK(worths == Names{"needed", "covered", "kills-nothing", "needed"});
  CHECK(tests[1].covered_by == Names{"first"});
  CHECK(std::pair(tests[0].sole_kills, tests[3].sole_kills) == std::pair<std::size_t, std::size_t>(0, 1));
}

TEST_CASE("an accepted survivor keeps its verdict and its reason, and is no finding") {
  const Report report = read_json_report(render_json(ending("passes with an accepted survivor")), "r.json");
  const nlohmann::json json = nlohmann::json::parse(render_json(report));
  CHECK(json["score"] == 50);
  CHECK(json["cells"][1]["accepted"] == "harmless");
  CHECK(json["cells"][1]["finding"] == false);
  CHECK(json["gaps"].empty());
  CHECK(json["totals"][0]["functions"][0]["accepted"] == 1);
  CHECK(json["scan"]["staleAcceptances"][0]["reason"] == "old");
  CHECK(json["scan"]["skippedPlaces"][0]["line"] == 7);
  CHECK(json["testWorth"][1]["worth"] == "kills-nothing");
}

TEST_CASE("the summary of a scan folds what no test runs, and tells the rest by guard") {
  Report report{
      .cells = {scanned("never_fire", 1, Verdict::Survived, GuardPurpose::Allocation), scanned("gt_to_ge", 3),
                scanned("gt_to_ge", 4), scanned("never_fire", 4), scanned("negate", 4, Verdict::Killed),
                scanned("negate", 5, Verdict::Unreached), scanned("negate", 6, Verdict::Inconclusive),
                scanned("negate", 8, Verdict::Unreached, {}, "g"),
                scanned("negate", 9, Verdict::Unreached, {}, "g"), scanned("negate", 10, Verdict::Unreached),
                scanned("negate", 11, Verdict::Unreached), scanned("negate", 12)},
      .scan = ScanRecord{
          .skipped = {{"in a macro", 3}},
          .skipped_places = {{"a.c", 2, "in a macro"}, {"a.c", 7, "in a macro"}, {"b.c", 1, "in a macro"}}}};
  for (CellResult& cell : report.cells) cell.origin.value().replacement = "n >=\n  1";
  report.cells[1].reason = Reason::NeverDiffered;
  report.cells[1].why = "`n` was never exactly 1";
  report.cells[6].name = "slow";
  report.cells[6].reason = Reason::Timeout;
  report.cells[6].why = "it hung";
  report.cells[9].file = report.cells[10].file = "b.c";
  report.cells[11].origin.value().accepted = "";
  CHECK_THAT(render_summary(report, {}), Has(R"(Not mutated
3 places, in a macro: a.c:2, 7, b.c:1

No evidence either way
INCONCLUSIVE slow [negate6] timeout: it hung

Mutants that no test reaches
UNREACHED    a.c, 2 mutants in 1 function: g:8
UNREACHED    b.c, 2 mutants
UNREACHED    a.c, 1 mutant on 1 line: 5

Not protected by a test, the likeliest real gaps first
a.c:4 in f: `n > 1`
  SURVIVED     gt_to_ge [gt_to_ge4] becomes `n >= 1`
  SURVIVED     never_fire [never_fire4] becomes `n >= 1`
a.c:3 in f: `n > 1`
  SURVIVED     gt_to_ge [gt_to_ge3] `n` was never exactly 1

Allocation checks that no test protects
a.c, 1 mutant on 1 line: 1

12 mutants: 1 KILLED, 5 SURVIVED, 5 UNREACHED, 1 INCONCLUSIVE; 1 accepted; score)"));
}

TEST_CASE("the summary of a list shows each mutant") {
  CHECK_THAT(render_summary(ending("passes as a list"), {}),
             Has("NOT-RUN      cell x [x]\n             becomes: n > 9\n") && Has("2 mutants, none run\n"));
}

TEST_CASE("many hangs take one line of the summary") {
  Report report{.scan = ScanRecord()};
  for (const std::size_t line : {1U, 1U, 2U, 3U, 4U, 5U})
    report.cells.emplace_back(scanned("negate", line, Verdict::Inconclusive)).reason = Reason::Timeout;
  CHECK_THAT(render_summary(report, {}),
             Has("way\nINCONCLUSIVE timeout: a.c, 6 mutants on 5 lines: 1, 2, 3, 4, 5\n\n"));
}
