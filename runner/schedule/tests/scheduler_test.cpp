#include "runner/schedule/tests/fakes.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

struct Settings {
  unsigned jobs = 1;
  unsigned repeat = 1;
  bool resumes = false;
};

struct Scheduled {
  explicit Scheduled(PlannedRun& run, Settings settings = {})
      : state(run.open_with_baseline("", settings.jobs)),
        resume_log(state, results, settings.resumes, clock, progress),
        scheduler(state, executor, resume_log, clock, progress, settings.repeat) {}

  void script(const std::string& id, std::initializer_list<TrialRecord> records) {
    executor.scripts[id] = records;
  }

  Words run() {
    scheduler.try_selected_cells();
    return verdicts(state);
  }

  [[nodiscard]] long runs_of(const std::string& id) const { return std::ranges::count(executor.made, id); }

  RunState& state;
  FakeClock clock;
  FakeExecutor executor{state.plan, clock};
  MemoryResults results;
  SilentProgress progress;
  ResumeLog resume_log;
  Scheduler scheduler;
};

struct TwoCells : PlannedRun {
  TwoCells() {
    add("a", 1);
    add("b", 2);
  }
};

TrialRecord green() { return record_of(all_pass); }
TrialRecord red() { return record_of(limit_fails); }

TrialRecord hang() {
  TrialRecord record = green();
  record.suite.kind = JobEnding::Kind::TimedOut;
  return record;
}

}  // namespace

TEST_CASE("only a kill calls for a closing run with no mutant") {
  TwoCells cells;
  Scheduled run(cells);
  SECTION("no kill") {
    CHECK(run.run() == Words{"a UNGRADABLE", "b UNGRADABLE"});
    CHECK(run.executor.made == Words{"a", "b"});
  }
  SECTION("a kill") {
    run.script("a", {red()});
    CHECK(run.run().front() == "a KILLED");
    CHECK(run.executor.made == Words{"a", "a again", "b", "-"});
  }
  SECTION("a closing run that fails voids the kill") {
    run.script("a", {red()});
    run.script("-", {red()});
    CHECK(run.run().front() == "a INCONCLUSIVE");
    CHECK_FALSE(run.results.cells.at("a").is_settled);
  }
}

TEST_CASE("a named check must fail a second time, on the same build") {
  TwoCells cells;
  Scheduled run(cells);
  SECTION("it passes") {
    run.script("a", {red(), green(), red()});
    CHECK(run.run().front() == "a INCONCLUSIVE");
    CHECK(run.state.grade_of(0).reason == Reason::Flaky);
    CHECK(run.runs_of("a") == 1);
  }
  SECTION("it passes, and another fails") {
    run.script("a", {red(), record_of(other_fails), red()});
    CHECK(run.run().front() == "a INCONCLUSIVE");
  }
  SECTION("the run stops first") {
    TrialRecord stopped = red();
    stopped.suite.kind = JobEnding::Kind::Cancelled;
    run.script("a", {red(), stopped});
    CHECK(run.run().front() == "a NOT-RUN");
    CHECK_FALSE(run.results.cells.contains("a"));
  }
  SECTION("what the first run left keeps the second from reaching it, so a fresh trial decides") {
    const bool is_red = GENERATE(true, false);
    run.script("a", {red(), record_of("cannot create out\n"), is_red ? red() : green()});
    CHECK(run.run().front() == (is_red ? "a KILLED" : "a INCONCLUSIVE"));
    CHECK(run.runs_of("a") == 2);
    CHECK(run.runs_of("a again") == 1);
  }
}

TEST_CASE("repeats need no further confirmation") {
  TwoCells cells;
  Scheduled run(cells, {.repeat = 2});
  run.script("a", {red()});
  CHECK(run.run().front() == "a KILLED");
  CHECK(run.runs_of("a again") == 0);
}

TEST_CASE("a slow kill is settled at once by a run with no mutant, so that a resumed run can keep it") {
  TwoCells cells;
  Scheduled run(cells);
  run.clock.ms_per_trial = 60'000;
  run.script("a", {red()});
  run.run();
  CHECK(run.executor.made == Words{"a", "a again", "-", "b", "-"});
}

TEST_CASE("a cell is repeated, but not after its build failed") {
  TwoCells cells;
  Scheduled run(cells, {.repeat = 3});
  TrialRecord unbuilt = green();
  unbuilt.build.status.code = 2;
  run.script("a", {unbuilt});
  CHECK(run.run().front() == "a ERROR");
  CHECK(run.executor.made == Words{"a", "b", "b", "b"});
}

TEST_CASE("a timeout under parallel load gets a second try alone") {
  TwoCells cells;
  Scheduled run(cells, {.jobs = 2});
  run.script("a", {hang(), red()});
  CHECK(run.run().front() == "a KILLED");
  CHECK(run.runs_of("a") == 2);
  CHECK(run.runs_of("b") == 1);
  CHECK(run.state.most_jobs_used == 2);
}

TEST_CASE("a hang of a mutant with no named check is not waited for twice") {
  PlannedRun cells;
  cells.add_any_check("a", 1);
  cells.add_any_check("b", 2);
  Scheduled run(cells, {.jobs = 2});
  run.script("a", {hang(), red()});
  CHECK(run.run().front() == "a INCONCLUSIVE");
  CHECK(run.runs_of("a") == 1);
}

TEST_CASE("a suite that fails beside itself has its failures tried again alone") {
  TwoCells cells;
  Scheduled run(cells, {.jobs = 2});
  run.script("-", {record_of(other_fails), green()});
  run.script("a", {red(), green()});
  CHECK(run.run() == Words{"a UNGRADABLE", "b UNGRADABLE"});
  CHECK(run.runs_of("a") == 2);
}

TEST_CASE("a suite that must run alone gets no load controls") {
  TwoCells cells;
  Scheduled run(cells, {.jobs = 2});
  run.state.suites[0].baseline->runs_alone = true;
  run.run();
  CHECK(run.executor.made == Words{"a", "b"});
  CHECK(run.state.most_jobs_used == 1);
}

TEST_CASE("after a mutant has left files, only a second failure counts") {
  TwoCells cells;
  Scheduled run(cells);
  run.executor.leaves_files = "a";
  run.script("b", {red()});
  run.script("-", {red(), green()});
  CHECK(run.run().back() == "b KILLED");
  CHECK(run.executor.made == Words{"a", "-", "-", "b", "b again", "-"});
}

TEST_CASE("after a failed afterRestore, no cell runs until the suite is green") {
  TwoCells cells;
  Scheduled run(cells);
  TrialRecord unrestored = red();
  unrestored.restore_failure = "it failed";
  run.script("a", {unrestored});
  run.script("-", {red()});
  CHECK(run.run() == Words{"a ERROR", "b ERROR"});
  CHECK(run.executor.made == Words{"a", "a again", "-"});
}

TEST_CASE("under a deadline a run with no mutant comes first, and a cut closing run is noted") {
  TwoCells cells;
  Scheduled run(cells);
  run.clock.deadline_ms = 3;
  run.script("a", {red()});
  CHECK(run.run() == Words{"a KILLED", "b NOT-RUN"});
  CHECK(run.executor.made == Words{"-", "a", "a again"});
  CHECK(run.state.control_was_cut);
  CHECK_FALSE(run.results.cells.at("a").is_settled);
}

TEST_CASE("a resumed run reuses settled results only") {
  TwoCells cells;
  std::map<std::string, SavedCell> saved;
  {
    Scheduled first(cells);
    first.script("a", {red()});
    first.run();
    saved = first.results.cells;
  }
  CHECK(saved.at("a").is_settled);
  saved.at("b").is_settled = false;
  Scheduled second(cells, {.resumes = true});
  second.results.earlier = saved;
  CHECK(second.run() == Words{"a KILLED", "b UNGRADABLE"});
  CHECK(second.executor.made == Words{"b"});
}

TEST_CASE("a survivor gets the nearest unselected control, and no more than it needs") {
  PlannedRun cells;
  cells.add("far", 1).selected = false;
  cells.add("near", 2).selected = false;
  cells.add("survivor", 2);
  Scheduled run(cells);
  run.script("near", {red()});
  run.run();
  run.scheduler.try_missing_controls();
  run.state.assign_controls();
  CHECK(verdicts(run.state) == Words{"near KILLED", "survivor SURVIVED by near"});
  CHECK(run.runs_of("far") == 0);
}

TEST_CASE("a cell that an executor passes on waits for the next") {
  TwoCells cells;
  Scheduled run(cells);
  run.script("a", {{.transcript = green().transcript, .passed_on = "of a doubt"}, red()});
  CHECK(run.run().front() == "a NOT-RUN");
  CHECK(run.run().front() == "a KILLED");
  CHECK(run.runs_of("b") == 1);
}

TEST_CASE("a switched baseline runs only switched cells, and one that loses its switch waits for a rebuild") {
  PlannedRun cells;
  cells.add_any_check("switched", 1);
  cells.add_any_check("rebuilt", 2);
  Scheduled run(cells);
  run.state.suites[0].baseline->is_switched = true;
  run.state.cells[0].is_switched = true;
  TrialRecord lost = red();
  lost.lost_switch = true;
  run.script("switched", {lost});
  CHECK(run.run() == Words{"switched NOT-RUN", "rebuilt NOT-RUN"});
  CHECK(run.executor.made == Words{"switched"});
  CHECK_FALSE(run.state.cells[0].is_switched);
}
