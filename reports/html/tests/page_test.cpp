#include <fmt/format.h>

#include "relay/explore/departures.hpp"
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

Report hostile_scan() {
  const std::string& x = hostile;
  Report report = hostile_report();
  report.gate.reset();
  report.baselines.pop_back();
  report.scan = {.skipped = {{x, 1}},
                 .skipped_places = {{x, 1, x}},
                 .stale_acceptances = {{{x, x, x, x, x, x}, x}},
                 .tests = {x}};
  report.cells[0].verdict = Verdict::Survived;
  report.cells[0].red_checks = {x};
  report.cells[0].origin = {x, x, x, x, x};
  report.cells[0].steps = {"client 1  " + x, x};
  return report;
}

Report gate_report() {
  const auto survivor = [](const char* name, Attribution attribution, const char* at_base) {
    return CellResult{.id = name,
                      .name = name,
                      .command = "suite",
                      .verdict = Verdict::Survived,
                      .marks = 1,
                      .attribution = attribution,
                      .at_base = at_base};
  };
  return {.baselines =
              {{.command = "suite",
                .checks = {"the manager keeps its lease while the broker stalls, and logs no conflict"}}},
          .cells = {survivor("old", Attribution::Inherited, ""),
                    survivor("fresh", Attribution::New, "it was KILLED")},
          .gate = GateRecord{"base",
                             "head",
                             {{"removed", "a.json", "gone", "the cell is removed"},
                              {"loosened", "a.json", "lax", "it expects less"}}}};
}

Report cut_report() {
  return {
      .cut = EarlyEnd::Deadline,
      .baselines = {{.command = "red", .failure = "the suite failed (exit 1)"}},
      .cells =
          {{.id = "1", .name = "left"},
           {.id = "2", .name = "slow", .expected = Verdict::Inconclusive, .verdict = Verdict::Inconclusive},
           {.id = "3", .name = "astray", .expected = Verdict::WrongRed, .verdict = Verdict::WrongRed}},
      .gate = GateRecord{.faults = {"b.json is malformed"}}};
}

/// Its evidence is in the order of names, as the grader lists it, and its windows overlap.
Report wire_report() {
  const auto request = [](std::chrono::microseconds time, const char* verb) {
    return TimelineFrame{time, 1, "upstream", verb, "a", 9, "forwarded"};
  };
  const auto reply = [](std::chrono::microseconds time, const char* subject) {
    return TimelineFrame{time, 1, "downstream", "MSG", subject, 9, "held", 14ms};
  };
  const std::vector<TimelineWindow> windows{{"stall", "hold", 10ms, 14ms},
                                            {"renews", "count", 10ms, 14ms},
                                            {"no-writes", "drop", 19ms, 30ms},
                                            {"blackout", "hold", 20ms, 24ms}};
  const Timeline before{
      {"broker",
       {request(11ms, "PUB"), reply(11500us, "_INBOX.x.1"), request(21ms, "GET"), request(22ms, "GET")},
       windows}};
  const Timeline after{
      {"broker",
       {request(11ms, "PUB"), reply(11500us, "_INBOX.y.1"), request(12ms, "PUB"), reply(13ms, "_INBOX.y.2")},
       windows,
       {40ms}}};
  return {.baselines = {{.command = "smoke", .timeline = before}},
          .cells = {
              {.id = "blind",
               .name = "blind",
               .command = "smoke",
               .verdict = Verdict::Survived,
               .marks = 1,
               .wire = {{"broker", "blackout", "upstream", "GET", "a", 2, 0},
                        {"broker", "renews", "upstream", "PUB", "a", 1, 2},
                        {"broker", "stall", "upstream", "PUB", "a", 1, 2},
                        {"broker", "stall", "downstream", "MSG", "_INBOX.*.*", 1, 2}},
               .timeline = after},
              {.id = "explored",
               .name = "explored",
               .verdict = Verdict::Killed,
               .schedule = {R"({"scheduleVersion": 1})"},
               .steps = explore::step_lines(
                   {{.client = 1, .text = "GET n", .matters = true},
                    {.client = 2, .text = "GET n", .note = "moved ahead of client 1's SET", .matters = true},
                    {.client = 1, .text = "SET n", .matters = true}})}}};
}

/// Line N of each file is `if (n > N) return;`.
Report scan_report() {
  Report report{.baselines = {{.command = "suite"}},
                .scan = ScanRecord{
                    .skipped = {{"inside a macro", 1}},
                    .skipped_places = {{"src/worst.c", 60, "inside a macro"}},
                    .stale_acceptances = {{{"1", "src/fine.c", "known", "negate", "n"}, "it is killed now"}},
                    .tests = {"broad", "narrow", "idle"}}};
  std::string source;
  for (int line = 1; line <= 300; ++line) source += fmt::format("if (n > {}) return;\n", line);
  const auto add = [&](const char* file, std::size_t line, const char* function, const char* change,
                       Verdict verdict) -> OriginRecord& {
    report.sources[file] = source;
    report.cells.push_back(
        {.id = fmt::format("{}:{}", file, line),
         .name = fmt::format("{0}:{1} {2} `n > {1}`", file, line, change),
         .file = file,
         .line = line,
         .diff = fmt::format(
             "--- a/{0}\n+++ b/{0}\n@@ -{1} +{1} @@\n-if (n > {1}) return;\n+if (0) return;\n", file, line),
         .command = "suite",
         .verdict = verdict,
         .why = "`n` was never true",
         .marks = 1});
    return report.cells.back().origin.emplace(
        OriginRecord{change, fmt::format("n > {}", line), "0", function});
  };
  for (const std::size_t line : {1U, 2U, 3U}) add("lib/idle.c", line, "idle", "negate", Verdict::Unreached);
  add("src/fine.c", 1, "known", "negate", Verdict::Killed).killing_tests = {"broad", "narrow"};
  for (const std::size_t line : {2U, 3U, 4U})
    add("src/fine.c", line, "known", "negate", Verdict::Survived).accepted = "only a log line";
  add("src/fine.c", 5, "known", "negate", Verdict::Killed).killing_tests = {"broad"};
  add("src/worst.c", 30, "admit", "gt_to_ge", Verdict::Survived);
  add("src/worst.c", 40, "admit", "never_fire", Verdict::Survived);
  for (const std::size_t line : {150U, 160U}) add("src/worst.c", line, "spare", "negate", Verdict::Unreached);
  return report;
}

/// Every tenth mutant survives, and the others turn 450 of 1,000 checks red. Mutant 1234 is named "bcde".
Report large_report() {
  Report report{.baselines = {{.command = "suite"}}, .scan = ScanRecord()};
  for (int n = 0; n < 1000; ++n) report.baselines[0].checks.push_back("check " + std::to_string(n));
  for (std::size_t n = 0; n < 10000; ++n) {
    std::string letters = fmt::format("{:04}", n);
    for (char& digit : letters) digit = static_cast<char>(digit - '0' + 'a');
    const std::string file = fmt::format("src/{}.c", letters.substr(0, 2));
    CellResult cell{.id = std::to_string(n),
                    .name = fmt::format("{}:{} mutant `{}`", file, n % 100 + 1, letters),
                    .file = file,
                    .line = n % 100 + 1,
                    .command = "suite",
                    .verdict = n % 10 == 0 ? Verdict::Survived : Verdict::Killed,
                    .marks = 1,
                    .origin = OriginRecord()};
    if (n % 10 != 0) cell.red_checks = {"check " + std::to_string(n % 500) + ": got 44"};
    report.cells.push_back(std::move(cell));
  }
  return report;
}

/// Real runs. The suite leaves one frame in the wire folder, named after a value that a mutant changes, and
/// has a check whose pass and failure each have details.
void write_pages_of_runs(const fs::path& folder) {
  const SampleProject project(Files{{"more.sh", R"sh(. ./rules.sh
printf 'reproof-timeline 1\nproxy\tp\nframe\tupstream\tSET\tunused-%s\tforwarded\t5\t1\t9\n' $unused >"$REPROOF_WIRE_DIR/a.timeline"
if admit 11; then echo "FAIL bound holds: admitted 11"; else echo "ok bound holds (port 4711)"; fi
)sh"}});
  const Keys keys{{"command", json_string("sh more.sh; sh suite.sh")},
                  {"guard", json_string("admits up to 10")},
                  {"why", json_string("queues overflow")}};
  std::vector cells{breaks_limit.with("name", "breaks"),
                    SampleCell{"unused=1", "unused=2"}.with("name", "harmless")};
  project.fixture(cells, keys);
  REQUIRE(project.run({"--html", folder / "run.html"}).grades() == Words{"KILLED", "SURVIVED control-file"});
  cells.push_back(SampleCell{"unused=1", "unused=3"});
  project.fixture(cells, keys);
  REQUIRE(project.run({"--only", "breaks", "--html", folder / "only.html"}).grades() == Words{"KILLED"});
}

/// `kind` is the driver's name for the browser. A snap cannot read the test's folder, so it counts as
/// missing.
void use_pages_in(const std::string& kind, const std::string& name, const char* variable) {
  std::string browser = environment_variable(variable);
  if (browser.empty()) {
    const auto found = find_program(name);
    browser = found && !is_within(*found, "/snap") ? found->string() : "/usr/bin/" + name;
  }
  if (!have({browser}) || !have_npm_package("puppeteer-core") || !have_npm_package("axe-core")) return;
  const TempDir pages;
  write_pages_of_runs(pages.path());
  const std::map<std::string, Report> reports{{"cut", cut_report()},
                                              {"empty", {}},
                                              {"gate", gate_report()},
                                              {"hostile", hostile_report()},
                                              {"hostile-scan", hostile_scan()},
                                              {"large", large_report()},
                                              {"scan", scan_report()},
                                              {"wire", wire_report()}};
  for (const auto& [page, report] : reports) write_file(pages.path() / (page + ".html"), render_html(report));
  const Captured result = capture({.argv = {"node", source_dir() / "reports/html/tests/in_browser.cjs", kind,
                                            *find_program(browser), pages.path()},
                                   .environment = {{"NODE_PATH", node_modules()}}});
  INFO(result.output << result.errors);
  CHECK(result.status.success());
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

TEST_CASE("the page works in Chromium") { use_pages_in("chrome", "chromium", "REPROOF_BROWSER"); }

TEST_CASE("the page works in Firefox") { use_pages_in("firefox", "firefox-esr", "REPROOF_FIREFOX"); }
