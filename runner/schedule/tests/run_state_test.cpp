#include "runner/schedule/tests/planned_run.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

void enter(RunState& state, std::size_t cell, const TrialRecord& record) {
  state.cells[cell].observation.trials.push_back(state.read(cell, record));
}

void enter(RunState& state, std::size_t cell, std::string_view output) {
  enter(state, cell, record_of(output));
}

}  // namespace

TEST_CASE("a survivor gets its closest control, and only a kill is one") {
  PlannedRun run;
  run.add("far", 1);
  run.add("near", 2).selected = false;
  run.add("later", 3).selected = false;
  run.add("wrong", 2);
  run.add("survivor", 2);
  RunState& state = run.open_with_baseline();
  enter(state, 3, other_fails);
  enter(state, 4, all_pass);
  state.assign_controls();
  CHECK(verdicts(state) == Words{"far NOT-RUN", "wrong WRONG-RED", "survivor UNGRADABLE"});

  enter(state, 0, limit_fails);
  enter(state, 2, limit_fails);
  state.assign_controls();
  CHECK(verdicts(state) == Words{"far KILLED", "wrong WRONG-RED", "survivor SURVIVED by far"});

  enter(state, 1, limit_fails);
  state.assign_controls();
  CHECK(verdicts(state) ==
        Words{"far KILLED", "near KILLED", "wrong WRONG-RED", "survivor SURVIVED by near"});

  state.cells[4].observation.reach = Reach::Reached;
  CHECK(verdicts(state).back() == "survivor SURVIVED");
}

TEST_CASE("a check that fails with no mutant voids its kills, and no others") {
  PlannedRun run;
  run.add("written", 1);
  run.add_any_check("at-limit", 2);
  run.add_any_check("at-other", 3);
  RunState& state = run.open_with_baseline();
  enter(state, 0, limit_fails);
  enter(state, 1, limit_fails);
  enter(state, 2, other_fails);

  TrialRecord cancelled = record_of(limit_fails);
  cancelled.suite.kind = JobEnding::Kind::Cancelled;
  state.note_unmutated(0, cancelled, "under load");
  state.note_unmutated(0, record_of(all_pass), "under load");
  CHECK(verdicts(state) == Words{"written KILLED", "at-limit KILLED", "at-other KILLED"});
  CHECK(state.suites[0].unmutated_runs == 1);
  CHECK_FALSE(state.suites[0].failed_unmutated);

  state.note_unmutated(0, record_of(other_fails), "under load");
  CHECK(verdicts(state) == Words{"written KILLED", "at-limit KILLED", "at-other INCONCLUSIVE"});
  state.note_unmutated(0, record_of(limit_fails), "under load");
  CHECK(verdicts(state) == Words{"written INCONCLUSIVE", "at-limit INCONCLUSIVE", "at-other INCONCLUSIVE"});
}

TEST_CASE("a cell waits only between a green baseline and its run") {
  PlannedRun run;
  run.add("a", 1);
  CHECK_FALSE(run.open().is_waiting(0));
  CHECK_FALSE(run.open().results().at(0).baseline_marks);
  CHECK_FALSE(run.open_with_baseline("exit 1").is_waiting(0));
  RunState& state = run.open_with_baseline();
  CHECK(state.is_waiting(0));
  enter(state, 0, limit_fails);
  CHECK_FALSE(state.is_waiting(0));
}

TEST_CASE("a result shows only what its own run gave") {
  PlannedRun run;
  run.add_any_check("killed", 2);
  run.add("unbuilt", 1);
  run.add("dead", 1).resolved = MutantProblem{MutantProblem::Kind::Anchor, "not found"};
  RunState& state = run.open_with_baseline();
  enter(state, 0, limit_fails);
  state.cells[0].log = "killed.log";
  TrialRecord unbuilt = record_of(limit_fails);
  unbuilt.build.status.code = 2;
  enter(state, 1, unbuilt);
  const std::vector<CellResult> results = state.results();

  CHECK(results[0].red_checks == Words{"limit: got 3"});
  CHECK(results[0].marks == 1);
  CHECK(results[0].baseline_marks == 2);
  CHECK(results[0].log == "killed.log");
  CHECK(results[0].origin.value().original == "b");
  CHECK(results[0].origin.value().killing_check == "limit");
  CHECK(results[1].red_checks.empty());
  CHECK(results[1].log == "baseline.log");
  CHECK(results[2].reason == Reason::Anchor);
  CHECK_FALSE(results[2].baseline_marks);
}

TEST_CASE("a record says whether its switched mutant was missed") {
  PlannedRun run;
  run.add_any_check("a", 1);
  const RunState& state = run.open_with_baseline();
  TrialRecord record = record_of(limit_fails);
  CHECK_FALSE(state.read(0, record).missed);
  record.missed = true;
  CHECK(state.read(0, record).missed);
  CHECK_FALSE(state.read(0, record).looped);
}

TEST_CASE("a stop leaves a pass ungraded only while a control or a probe is to come") {
  PlannedRun run;
  run.add("survivor", 1);
  run.add("control", 1);
  RunState& state = run.open_with_baseline();
  enter(state, 0, all_pass);
  SECTION("the control has not run") {
    CHECK(state.withdraw_unsettled());
    CHECK(verdicts(state) == Words{"survivor NOT-RUN", "control NOT-RUN"});
    CHECK(state.cells[0].observation.trials.at(0).suite.success());
  }
  SECTION("the control has run") {
    enter(state, 1, other_fails);
    CHECK_FALSE(state.withdraw_unsettled());
    CHECK(verdicts(state) == Words{"survivor UNGRADABLE", "control WRONG-RED"});
  }
}
