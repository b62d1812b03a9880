// What a run shows as it goes, and at its end.

#include "reports/formats/summary.hpp"
#include "reports/progress.hpp"
#include "reports/tests/samples.hpp"
#include "support/descriptor.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::testing;
using namespace std::chrono_literals;

namespace {

/// Without the indentation of details.
std::string summary_of(const Report& report) {
  return replace_all(render_summary(report, {}), "\n             ", "\n");
}

std::string summary_of(const std::string& name) { return summary_of(ending(name)); }

/// What a run of two steps writes, of which one finishes.
std::string progress_on(Terminal terminal) {
  Pipe pipe = make_pipe();
  {
    TerminalProgress progress(pipe.write.get(), terminal);
    progress.expect(2, 1);
    progress.started(0, "a cell");
    progress.finished(0, "KILLED");
    progress.notice("mind\n::this");
    progress.close();
    CHECK(progress.notices() == std::vector<std::string>{"mind\n::this"});
  }
  pipe.write.close();
  std::string text;
  REQUIRE(read_all(pipe.read.get(), text));
  return text;
}

}  // namespace

TEST_CASE("the summary gives evidence for all but a kill") {
  CHECK(summary_of("fails with SURVIVED") ==
        "a.mutations.json\n  guard: a guard\n  why: a purpose\n"
        "KILLED       cell k\nthe reason\n3 marks (baseline 4)\n"
        "SURVIVED     cell x\nthe reason\n3 marks (baseline 4)\n"
        "earliest red check: group: limit: got 3\nwire: during `stall`: HPUB leases, 1 → 2\n"
        "| -n > 1\n| +n > 9\nlog: .reproof/logs/1.log\nrerun: reproof run\n\n"
        "2 cells: 1 KILLED, 1 SURVIVED; score 50% of 2 graded (overlay, 2 jobs, 2.5 s)\n");
}

TEST_CASE("the summary has no line for what is not known") {
  Report report{.isolation = "overlay",
                .fixtures = {{"a.json", "", "a purpose"}, {}},
                .cells = {{.fixture = "a.json", .name = "a", .verdict = Verdict::Killed},
                          {.name = "b", .verdict = Verdict::Survived}}};
  CHECK(summary_of(report) ==
        "a.json\n  why: a purpose\nKILLED       a\n\nSURVIVED     b\n\n"
        "2 cells: 1 KILLED, 1 SURVIVED; score 50% of 2 graded (overlay, 1 job, 0.0 s)\n");
}

TEST_CASE("the summary tells of a red baseline once, first") {
  const std::string summary = summary_of("fails with a red baseline");
  CHECK(summary.starts_with("BASELINE RED make check\nexit 7\nred: small\n\n"));
  CHECK_THAT(summary, !Has("is red with no mutant"));
}

TEST_CASE("progress is a line for each step, or one line that is cleared") {
  CHECK_THAT(progress_on({}),
             Has("[1/2] a cell: KILLED (") && Has(")\nreproof: mind\n\\::this\n") && !Has("\r"));
  const std::string live = progress_on({.live = true});
  CHECK_THAT(live, Has("\r\x1b[Kreproof: mind\n") && !Has("KILLED"));
  CHECK(live.ends_with("\r\x1b[K"));
}

TEST_CASE("a duration takes the unit that fits") {
  CHECK(format_duration(400ms) == "0.4 s");
  CHECK(format_duration(9'960ms) == "10 s");
  CHECK(format_duration(59s) == "59 s");
  CHECK(format_duration(60s) == "1 min 00 s");
  CHECK(format_duration(185s) == "3 min 05 s");
}
