// What each format holds, where formats_test.cpp asks whether it is well formed.

#include <nlohmann/json.hpp>

#include "reports/formats/annotations.hpp"
#include "reports/formats/elements.hpp"
#include "reports/formats/json_report.hpp"
#include "reports/formats/junit.hpp"
#include "reports/formats/markdown.hpp"
#include "reports/formats/sarif.hpp"
#include "reports/formats/summary.hpp"
#include "reports/html/html_report.hpp"
#include "reports/tests/samples.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::testing;
using namespace std::string_literals;
using Json = nlohmann::json;

namespace {

Report with_many(std::size_t cells, const std::string& text) {
  Report report = sample_report();
  for (std::size_t i = 0; i < cells; ++i)
    report.cells.push_back(sample_cell(all_verdicts.at(i % all_verdicts.size()), std::to_string(i), text));
  return report;
}

Json elements_of(const Report& report) { return Json::parse(render_elements(report)); }

Json sarif_results(const Report& report) { return Json::parse(render_sarif(report))["runs"][0]["results"]; }

Json first_location(const Report& report) {
  return sarif_results(report).at(0)["locations"][0]["physicalLocation"];
}

}  // namespace

TEST_CASE("Markdown details a finding, and folds the other cells away") {
  CHECK(render_markdown(Report()) == "## ✅ reproof: Passed\n\n0 cells; no score\n");
  Report report{
      .cells = {{.name = "a", .file = "a.c", .line = 2, .verdict = Verdict::Survived, .why = "weak"},
                {.name = "b", .verdict = Verdict::Killed, .why = "red"}}};
  CHECK(render_markdown(report) ==
        "## ❌ reproof: Failed with exit code 1: 1 cell needs action\n\n"
        "2 cells: 1 KILLED, 1 SURVIVED; score 50% of 2 graded\n\n"
        "### Needs action (1)\n\n- **SURVIVED** `a` in `a.c:2`\n  ```text\n  weak\n  ```\n\n"
        "<details><summary>The other cells</summary>\n\n"
        "### As expected (1)\n\n- **KILLED** `b`: `red`\n\n</details>\n");
  report.notices = {"one\ntwo"};
  CHECK_THAT(render_markdown(report),
             Has("### Notes (1)\n\n- **Notice:** `one`\n  ```text\n  two\n  ```\n") && !Has("To review"));
}

TEST_CASE("JUnit tells failures, errors and skips apart") {
  const auto xml = [](const std::string& name) { return render_junit(ending(name)); };
  CHECK_THAT(xml("passes"),
             Has(R"(<testsuites name="reproof" tests="2" failures="0" errors="0" skipped="0")") &&
                 !Has("<testsuite name=\"reproof\"") && Has("<system-out>the reason</system-out>"));
  CHECK_THAT(xml("fails with SURVIVED"),
             Has(R"(<failure type="SURVIVED" message="SURVIVED: the reason">the reason)"));
  CHECK_THAT(xml("fails with INCONCLUSIVE"), Has(R"(<error type="INCONCLUSIVE")"));
  CHECK_THAT(xml("passes by its score"),
             Has(R"(<testsuite name="src/a b.c")") && Has(R"(<skipped message="SURVIVED: the reason">)"));
  CHECK_THAT(render_junit(Report()), Has(R"(<testcase name="Passed")"));
}

TEST_CASE("annotations leave out notices, and place what has no line") {
  CHECK(render_annotations(ending("passes")).empty());
  CHECK(render_annotations(ending("passes as a shard")).starts_with("::notice title=Scope::this is only"));
  Report report = ending("fails with SURVIVED");
  report.cells[1].place.reset();
  CHECK(render_annotations(report).starts_with("::error file=src/a b.c,line=2,title="));
  report.cells.assign(10, sample_cell(Verdict::Survived, "x"));
  CHECK_THAT(render_annotations(report), !Has("more are in"));
}

TEST_CASE("every SARIF result has a place") {
  Report report = ending("fails with a dead anchor");
  CHECK(first_location(report)["artifactLocation"]["uri"] == "a.mutations.json");
  CHECK(first_location(report)["region"].dump() == R"({"startLine":1})");
  report.cells[1].fixture = "/elsewhere/é.json";
  CHECK(first_location(report)["artifactLocation"].dump() == R"({"uri":"file:///elsewhere/%C3%A9.json"})");
  CHECK(first_location(ending("fails by deadline"))["artifactLocation"]["uri"] == "a.mutations.json");
  CHECK(first_location(ending("fails with no mutant"))["artifactLocation"]["uri"] == ".");
  Report cut = ending("fails by deadline");
  cut.cells[0].fixture.clear();
  CHECK(first_location(cut)["artifactLocation"]["uri"] == "src/a%20b.c");
  report.cells[1].name = "[a](b)";
  CHECK_THAT(sarif_results(report)[0]["message"]["text"].get<std::string>(), Has("\\[a\\](b)"));
}

TEST_CASE("the mutation testing report names languages and killers") {
  Report report{.baselines = {{}}};
  for (const char* file : {"a.py", "a.go", "Makefile", "a."})
    report.cells.push_back({.id = file, .file = file, .verdict = Verdict::Survived, .red_checks = {"limit"}});
  report.cells[0].verdict = Verdict::Killed;
  report.cells[0].red_checks = {"new: one", "new: two"};
  const Json json = elements_of(report);
  std::vector<std::string> languages;
  for (const Json& file : json["files"]) languages.push_back(file["language"]);
  CHECK(join(languages, " ") == "text text go python");
  CHECK(json["files"]["a.py"]["mutants"][0]["killedBy"].dump() == R"(["0"])");
  CHECK_FALSE(json["files"]["a.go"]["mutants"][0].contains("killedBy"));
  CHECK(json["testFiles"][""]["tests"].dump() == R"([{"id":"0","name":"new"},{"id":"1","name":"limit"}])");
}

TEST_CASE("the mutation testing report never looks green for a run that failed") {
  const auto files = [](const std::string& name) { return elements_of(ending(name))["files"]; };
  CHECK_FALSE(files("passes").contains("(outcome)"));
  CHECK_FALSE(files("fails with SURVIVED").contains("(outcome)"));
  CHECK(files("passes as a shard")["(outcome)"]["mutants"] == Json::array());
  CHECK(files("fails with WRONG-RED")["(outcome)"]["mutants"][0]["status"] == "Survived");
}

TEST_CASE("the HTML page holds the report as inert data, under a policy") {
  const std::string page = render_html(sample_report("</script><!--{{style}}"));
  CHECK_THAT(page, Has(R"("name": "cell k\u003c/script>\u003c!--{{style}}")") && Has("'sha256-"));
}

TEST_CASE("every format tells of gates, red baselines, cuts and shards") {
  const auto all = sample_endings();
  const auto in_summary = [](const Report& report) { return render_summary(report, {}); };
  for (const auto render :
       {render_junit, render_sarif, render_markdown, render_annotations, render_elements, +in_summary}) {
    CHECK_THAT(render(all.at("passes with an inherited finding")),
               Has("inherited") && Has("removed in b.mutations.json: D3: it is gone"));
    CHECK_THAT(render(all.at("fails with a gate's fault")), Has("c.mutations.json is malformed"));
    CHECK_THAT(render(all.at("fails with a new finding")), Has("The gate fails: 1 new finding"));
    CHECK_THAT(render(all.at("passes with no cell")), Has("the change touches no fixture"));
    CHECK_THAT(render(all.at("fails with a red baseline")), Has("exit 7") && Has("1 of 2 cells did not run"));
    CHECK_THAT(render(all.at("fails by deadline")), Has("the deadline cut the run"));
    CHECK_THAT(render(all.at("fails by its score")), Has("below --min-score 51"));
    CHECK_THAT(render(all.at("passes as a shard")), Has("only shard 1/3"));
  }
}

TEST_CASE("untrusted text steers no terminal and no CI log") {
  for (const auto& [name, report] : sample_endings(hostile())) {
    INFO(name);
    const std::string annotations = render_annotations(report);
    for (const std::string_view line : split_lines(annotations))
      CHECK(
          (line.starts_with("::error ") || line.starts_with("::warning ") || line.starts_with("::notice ")));
    const std::string shown = render_junit(report) + render_markdown(report) + render_summary(report, {});
    for (const std::string& bad : {"\0"s, "\x1b"s, "\r"s, "\xFF"s, "\xE2\x80\xAC"s})
      CHECK_FALSE(contains(shown + annotations + render_sarif(report), bad));
    CHECK_THAT(shown + annotations + render_json(report) + render_sarif(report) + render_elements(report),
               !Has("##[") && !Has("##vso[") && !Has("##teamcity["));
    CHECK_THAT(replace_all(replace_all(shown, "\xC2\xA0", ""), " ", ""), !Has("\n::"));
    CHECK_THAT(render_junit(report), !Has("[[ATTACHMENT|"));
  }
  CHECK(harmless("\u3000:\u200d:stop-commands::x") == "\u3000\\:\u200d:stop-commands::x");
  CHECK(harmless("a::b #\u00ad#[x] ##vso[y] c[1]") == "a::b #\u00ad#\\[x] ##vso\\[y] c[1]");
}

TEST_CASE("Markdown and annotations stay small, with findings first") {
  Report report = with_many(10'000, "");
  report.gate = {.faults = std::vector<std::string>(500, std::string(900, 'f'))};
  report.gate->proof_changes.assign(500, {"removed", "b.json", "D3", std::string(900, 'd')});
  report.notices.assign(500, std::string(900, 'n'));
  const std::string markdown = render_markdown(report);
  CHECK(markdown.size() < 65'536);
  CHECK_THAT(markdown, Has("### Needs action (6666)") && Has("### To review (500)") && Has(" more, in the"));
  CHECK(markdown.find("**SURVIVED**") < markdown.find("**KILLED**"));
  CHECK(render_markdown(with_many(100, std::string(20'000, '\x01'))).size() < 65'536);
  const std::string annotations = render_annotations(report);
  CHECK(split_lines(annotations).size() == 20);
  CHECK_THAT(annotations, Has("::warning title=reproof::491 more"));
}

TEST_CASE("SARIF and annotations place a finding from the top of the repository") {
  Report report = ending("fails with SURVIVED");
  report.subfolder = "app";
  report.cells[1].name = "a: {b}, 5%";
  const Json results = sarif_results(report);
  REQUIRE(results.size() == 1);
  CHECK(results[0]["ruleId"] == "survived");
  CHECK_THAT(results[0]["message"]["text"].get<std::string>(), Has("SURVIVED: a: {{b}}, 5%\n"));
  CHECK(results[0]["locations"][0]["physicalLocation"].dump() ==
        R"({"artifactLocation":{"uri":"app/src/a%20b.c","uriBaseId":"%SRCROOT%"},)"
        R"("region":{"endColumn":10,"endLine":2,"startColumn":5,"startLine":2}})");
  CHECK_THAT(render_annotations(report), Has("::error file=app/src/a b.c,line=2,col=5,endLine=2,endColumn=10,"
                                             "title=SURVIVED%3A a%3A {b}%2C 5%25::the reason%0A"));
  report.cells[1].place.value().end = {4, 1};
  CHECK_THAT(render_annotations(report), Has("b.c,line=2,endLine=3,title="));
  CHECK_THAT(render_annotations(ending("fails with a dead anchor")), Has("file=a.mutations.json,title="));
}

TEST_CASE("the mutation testing report counts only a kill as detected, and names its check") {
  Report report = with_many(all_verdicts.size(), "");
  report.cells[6].reason = Reason::Timeout;
  report.cells[7].reason = Reason::BuildFailed;
  const Json json = Json::parse(render_elements(report));
  const Json& file = json["files"]["src/a b.c"];
  std::vector<std::string> statuses;
  for (const Json& mutant : file["mutants"]) statuses.push_back(mutant["status"]);
  CHECK(join(statuses, " ") ==
        "Killed Killed Survived Survived NoCoverage RuntimeError RuntimeError CompileError Pending Ignored");
  CHECK(file["source"] == "int n;\nif (n > 1) return;\n");
  CHECK(file["mutants"][0]["killedBy"].dump() == R"(["1"])");
  CHECK(json["testFiles"][""]["tests"].dump() ==
        R"([{"id":"0","name":"small"},{"id":"1","name":"group: limit"}])");
}
