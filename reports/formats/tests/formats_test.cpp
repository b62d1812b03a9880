// Each format is read by a parser or a schema that is not ours.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "reports/formats/annotations.hpp"
#include "reports/formats/elements.hpp"
#include "reports/formats/junit.hpp"
#include "reports/formats/markdown.hpp"
#include "reports/formats/sarif.hpp"
#include "reports/formats/summary.hpp"
#include "reports/tests/samples.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/temp_dir.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"

using namespace reproof;
using namespace reproof::testing;
using Json = nlohmann::json;

namespace {

/// The output of a program that is given a file with this text.
std::string output_for(std::vector<std::string> argv, const std::string& text) {
  const TempDir folder;
  write_file(folder.path() / "input", text);
  argv.push_back(folder.path() / "input");
  const Captured result = capture({.argv = argv});
  INFO(result.errors);
  CHECK(result.status.success());
  return std::string(trim(result.output));
}

std::string xpath(const std::string& xml, const std::string& query) {
  return output_for({"xmllint", "--xpath", query}, xml);
}

std::string html_of(const std::string& markdown) {
  return output_for({"cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink"}, markdown);
}

void check_against_schema(const std::string& package, const std::string& schema,
                          std::string (*render)(const Report&)) {
  if (!have_npm_package(package)) return;
  const TempDir folder;
  // The system's Python is the one that has the system's python3-jsonschema.
  Command validator{.argv = {"/usr/bin/python3", "-m", "jsonschema", node_modules() / package / schema},
                    .directory = folder.path()};
  for (const auto& [name, report] : sample_endings(hostile())) {
    write_file(folder.path() / name, render(report));
    validator.argv.insert(validator.argv.end(), {"-i", name});
  }
  const Captured verdict = capture(validator);
  INFO(shortened(verdict.errors, 2000));
  CHECK(verdict.status.success());
}

Json sarif_run(const Report& report) { return Json::parse(render_sarif(report))["runs"][0]; }

}  // namespace

TEST_CASE("SARIF fits its published schema") {
  check_against_schema("@microsoft/jest-sarif", "lib/schemas/sarif-2.1.0-rtm.5.json", render_sarif);
}

TEST_CASE("the mutation testing report fits its published schema") {
  check_against_schema("mutation-testing-report-schema", "src/mutation-testing-report-schema.json",
                       render_elements);
}

TEST_CASE("a format shows a failure exactly when the run fails") {
  if (!have({"xmllint"})) return;
  for (const auto& [name, report] : sample_endings(hostile())) {
    INFO(name);
    const bool fails = name.starts_with("fails");
    REQUIRE((exit_code(report) != ExitCode::Ok) == fails);
    CHECK(xpath(render_junit(report),
                "concat(count(//failure | //error) > 0, ' ', /*/@failures = count(//failure) and "
                "/*/@errors = count(//error) and /*/@skipped = count(//skipped) and "
                "/*/@tests = count(//testcase) and /*/@tests > 0)") == (fails ? "true true" : "false true"));
    CHECK(contains(sarif_run(report)["results"].dump(), R"("level":"error")") == fails);
    CHECK(render_markdown(report).starts_with("## ❌ reproof: Failed") == fails);
    CHECK(contains("\n" + render_annotations(report), "\n::error ") == fails);
    CHECK(contains(render_summary(report, {.colour = true}),
                   "\x1b[32m" + std::to_string(report.cells.size())) !=
          (fails || name == "passes as a list"));
    if (!fails) continue;
    const std::string elements = render_elements(report);
    CHECK_THAT(elements, Has(R"("status": "Survived")") || Has(R"("status": "NoCoverage")"));
    CHECK(Json::parse(elements)["thresholds"]["low"] == 100);
  }
}

TEST_CASE("Markdown keeps untrusted text as text") {
  if (!have({"cmark-gfm"})) return;
  for (const std::string& text :
       {hostile(), std::string(300, '`') + "<b>\n" + std::string(300, '`') + "\n<b>"}) {
    for (const auto& [name, report] : sample_endings(text)) {
      INFO(name);
      CHECK_THAT(html_of(render_markdown(report)), !Has("<b>") && !Has("<a ") && !Has("<h1>"));
    }
  }
  CHECK_THAT(html_of(render_markdown(sample_endings("|`<b>").at("fails with SURVIVED"))),
             Has("<strong>SURVIVED</strong> <code>cell x|`&lt;b&gt;</code>") && Has("-n &gt; 1\n+n &gt; 9"));
}

TEST_CASE("JUnit has a case for each cell, under a name of its own") {
  if (!have({"xmllint"})) return;
  Report report = sample_endings().at("fails with SURVIVED");
  report.cells[0].name = report.cells[1].name = "<a> & \"b\" ]]>";
  const std::string xml = render_junit(report);
  CHECK(xpath(xml, "string(//testsuite[@name='a.mutations.json']/testcase[failure]/@name)") ==
        "<a> & \"b\" ]]> [x]");
  CHECK(xpath(xml, "concat(//testcase/@file, ':', //testcase/@line, ' ', //testcase/@time)") ==
        "src/a b.c:2 1.500");
  CHECK_THAT(xpath(xml, "string(//failure)"),
             Has("the reason\n") && Has("rerun: reproof run\n-n > 1\n+n > 9"));
}

TEST_CASE("GitHub can tell each SARIF result from the others, also after its line has moved") {
  const auto fingerprints = [](const Report& report) {
    std::set<std::string> all;
    const Json run = sarif_run(report);
    for (const Json& result : run["results"])
      all.insert(result.at("partialFingerprints").at("primaryLocationLineHash").get<std::string>());
    return all;
  };
  Report report = ending("fails with SURVIVED");
  report.cells.push_back(sample_cell(Verdict::Survived, "on the same line"));
  report.cut = EarlyEnd::Deadline;
  const std::set<std::string> before = fingerprints(report);
  CHECK(before.size() == 3);
  for (CellResult& cell : report.cells) cell.place = Place{{9, 1}, {9, 2}};
  CHECK(fingerprints(report) == before);
}

TEST_CASE("SARIF and annotations open with the worst finding") {
  const auto opens_with_worst = [](const Report& report) {
    const Json run = sarif_run(report);
    const auto first = std::ranges::find_if(run["results"], [](const Json& result) {
      return result["partialFingerprints"].contains("reproofCell/v1");
    });
    return first->at("partialFingerprints").at("reproofCell/v1") == "worst" &&
           contains(render_annotations(report), "cell worst");
  };
  const auto after_many = [](const CellResult& lesser, CellResult worst) {
    Report report{.cells = std::vector(20, lesser)};
    report.cells.push_back(std::move(worst));
    return report;
  };
  CellResult lesser = sample_cell(Verdict::Unreached, "lesser");
  CellResult worst = sample_cell(Verdict::Survived, "worst");
  CHECK(opens_with_worst(after_many(lesser, worst)));

  lesser.verdict = Verdict::Survived;
  lesser.attribution = Attribution::Unmeasured;
  worst.attribution = Attribution::New;
  CHECK(opens_with_worst(after_many(lesser, worst)));

  lesser.attribution = worst.attribution = std::nullopt;
  lesser.origin = {"gt_to_ge", "a > 1"};
  worst.origin = {"never_fire", "b > 1"};
  Report scan = after_many(lesser, worst);
  scan.scan.emplace();
  CHECK(opens_with_worst(scan));
}
