// Each format is read by a parser or a schema that is not ours.

#include <nlohmann/json.hpp>

#include "reports/annotations.hpp"
#include "reports/elements.hpp"
#include "reports/json_report.hpp"
#include "reports/junit.hpp"
#include "reports/markdown.hpp"
#include "reports/sarif.hpp"
#include "reports/summary.hpp"
#include "reports/tests/samples.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/temp_dir.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"

using namespace reproof;
using namespace reproof::testing;
using namespace std::string_literals;
using Json = nlohmann::json;

namespace {

std::string hostile() {
  return "\0\xFF\x1b[2J\xE2\x80\xAE\xE2\x80\xAC\xEF\xBF\xBF]]>&\"|`<b>x</b>` ``` [a](http://a.test) %0A,"
         "##[error]x [[ATTACHMENT|/x]]\r::error::a\n::error::b\n\xC2\xA0::error::c\n```\n# d\n</details><b>"s;
}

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

Report with_many(std::size_t cells, const std::string& text) {
  Report report = sample_report();
  for (std::size_t i = 0; i < cells; ++i)
    report.cells.push_back(sample_cell(all_verdicts.at(i % all_verdicts.size()), std::to_string(i), text));
  return report;
}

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
               !Has("##["));
    CHECK_THAT(replace_all(replace_all(shown, "\xC2\xA0", ""), " ", ""), !Has("\n::"));
    CHECK_THAT(render_junit(report), !Has("[[ATTACHMENT|"));
  }
  CHECK(harmless("\u3000:\u200d:stop-commands::x") == "\u3000\\:\u200d:stop-commands::x");
  CHECK(harmless("a::b #\u00ad#[x] ##vso[y] c[1]") == "a::b #\u00ad#\\[x] ##vso\\[y] c[1]");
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

TEST_CASE("SARIF and annotations place a finding from the top of the repository") {
  Report report = sample_endings().at("fails with SURVIVED");
  report.subfolder = "app";
  report.cells[1].name = "a: {b}, 5%";
  const Json results = sarif_run(report)["results"];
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
  CHECK_THAT(render_annotations(sample_endings().at("fails with a dead anchor")),
             Has("file=a.mutations.json,title="));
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
