#include "reports/formats/json_report.hpp"
#include "reports/html/html_report.hpp"
#include "support/environment.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/locations.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;
using namespace std::literals;

namespace {

const std::string hostile =
    "</script><!--<script>alert(1)</script><img src=x onerror=alert(1)>\0\xff\x1b[31m\u202e{{script}}&lt;"s;  // NOLINT(misc-misleading-bidirectional)

Report hostile_report() {
  const std::string& x = hostile;
  const Timeline timeline{{x, {{1us, 1, x, x, x, 1, x}}, {{x, x, 0us}}}};
  Report report{.revision = x, .isolation = x, .notices = {x}, .fixtures = {{x, x, x}}};
  report.baselines = {{.command = x, .checks = {x, "__proto__"}, .timeline = timeline},
                      {.build = x, .command = x, .failure = x, .red_checks = {x}, .log = x}};
  report.cells = {{.id = x,
                   .fixture = x,
                   .name = x,
                   .file = x,
                   .line = 2,
                   .diff = "--- a/f\n+++ b/f\n@@ -2 +2 @@\n-" + x + "\n+\n",
                   .expect_red = x,
                   .command = x,
                   .note = x,
                   .verdict = Verdict::WrongRed,
                   .why = x,
                   .marks = 1,
                   .red_checks = {"constructor: " + x},
                   .wire = {{x, x, x, x, x, 1, 2}},
                   .log = x,
                   .rerun = x,
                   .at_base = x,
                   .timeline = timeline}};
  report.sources = {{x, x + "\n" + x + "\n"}, {"__proto__", ""}};
  report.gate = {x, x, {{x, x, x, x}}, {x}};
  return report;
}

Report gate_report() {
  const auto frame = [](std::chrono::microseconds time) {
    return TimelineFrame{time, 1, "upstream", "PUB", "a", 9, "held", time + 1ms};
  };
  Report report{.cut = EarlyEnd::Deadline};
  report.baselines = {{.command = "green",
                       .timeline = {{"broker", {frame(0ms), frame(11ms)}, {{"stall", "hold", 10ms, 14ms}}}}},
                      {.command = "red", .failure = "the suite failed (exit 1)"}};
  report.cells = {
      {.id = "1", .name = "old", .verdict = Verdict::Survived, .attribution = Attribution::Inherited},
      {.id = "2",
       .name = "fresh",
       .command = "green",
       .verdict = Verdict::Survived,
       .marks = 1,
       .wire = {{"broker", "stall", "upstream", "PUB", "a", 1, 2}},
       .attribution = Attribution::New,
       .at_base = "it was KILLED",
       .timeline = {
           {"broker", {frame(0ms), frame(21ms), frame(22ms)}, {{"stall", "hold", 20ms, 24ms}}, {30ms}}}}};
  report.gate = {
      "base", "head", {{"removed", "a.json", "gone", "the cell is removed"}}, {"b.json is malformed"}};
  return report;
}

/// Every tenth mutant survives, and the others turn 450 of 1,000 checks red.
Report large_report() {
  Report report{.baselines = {{.command = "suite"}}, .scan = ScanRecord()};
  for (int n = 0; n < 1000; ++n) report.baselines[0].checks.push_back("check " + std::to_string(n));
  for (int n = 0; n < 10000; ++n) {
    CellResult cell{.id = std::to_string(n),
                    // As a scan names them.
                    .name = "a.c:1 mutant " + std::to_string(n),
                    .file = "a.c",
                    .line = 1,
                    .command = "suite",
                    .verdict = n % 10 == 0 ? Verdict::Survived : Verdict::Killed,
                    .marks = 1,
                    .origin = OriginRecord()};
    if (n % 10 != 0) cell.red_checks = {"check " + std::to_string(n % 500) + ": got 3"};
    report.cells.push_back(std::move(cell));
  }
  return report;
}

/// A run whose suite leaves one frame in the wire folder, named after a value that a mutant changes.
void write_page_of_a_run(const fs::path& file) {
  const SampleProject project(Files{{"wire.sh", R"(. ./rules.sh
printf 'reproof-timeline 1\nproxy\tp\nframe\tupstream\tSET\tunused-%s\tforwarded\t5\t1\t9\n' $unused >"$REPROOF_WIRE_DIR/a.timeline"
)"}});
  project.fixture(
      {breaks_limit.with("name", "breaks"), SampleCell{"unused=1", "unused=2"}.with("name", "harmless")},
      {{"command", json_string("sh wire.sh; sh suite.sh")},
       {"guard", json_string("admits up to 10")},
       {"why", json_string("queues overflow")}});
  REQUIRE(project.run({"--html", file}).grades() == Words{"KILLED", "SURVIVED control-file"});
}

/// A snap cannot read the test's folder, so it counts as missing.
std::string browser() {
  if (std::string chosen = environment_variable("REPROOF_BROWSER"); !chosen.empty()) return chosen;
  const auto found = find_program("chromium");
  return found && !is_within(*found, "/snap") ? found->string() : "/usr/bin/chromium";
}

}  // namespace

TEST_CASE("the page holds the whole JSON report, in which no text can end its element") {
  const Report report = hostile_report();
  const std::string page = render_html(report);
  const std::string_view opening = R"(type="application/json">)";
  const size_t start = page.find(opening) + opening.size();
  const std::string data = page.substr(start, page.find('<', start) - start);
  CHECK(render_json(read_json_report(data, "the page")) == render_json(report));
  CHECK(valid_utf8(page) == page);
  CHECK_FALSE(contains(page, "\0"sv));
  CHECK_THAT(page, Has("default-src 'none'; script-src 'sha256-"));
}

TEST_CASE("in a browser, the page filters, takes keys and keeps text as text, with no error or request") {
  if (!have({browser()}) || !have_npm_package("playwright-core")) return;
  const TempDir pages;
  write_page_of_a_run(pages.path() / "run.html");
  write_file(pages.path() / "gate.html", render_html(gate_report()));
  write_file(pages.path() / "hostile.html", render_html(hostile_report()));
  write_file(pages.path() / "large.html", render_html(large_report()));
  write_file(pages.path() / "empty.html", render_html({}));
  const Captured result = capture({.argv = {"node", source_dir() / "reports/html/tests/in_browser.cjs",
                                            *find_program(browser()), pages.path()},
                                   .environment = {{"NODE_PATH", node_modules()}}});
  INFO(result.errors);
  CHECK(result.status.success());
}
