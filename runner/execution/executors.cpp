#include "runner/execution/executors.hpp"

#include <bit>

#include "mutator/generate/switch_table.hpp"
#include "runner/explore/explored_suite.hpp"

namespace reproof {

TrialRecord RebuildExecutor::run_unmutated(unsigned worker, std::size_t suite, CellLog& log) {
  const MeasuredBaseline& baseline = *state_.suites[suite].baseline;
  return runner_.run(worker, setup_after(baseline, state_.plan.suites[suite]), baseline.limits, log);
}

TrialRecord RebuildExecutor::run_mutant(unsigned worker, std::size_t cell, CellLog& log,
                                        const FollowUp& follow_up) {
  const Cell& planned = state_.plan.cells[cell];
  const MeasuredBaseline& baseline = *state_.suites[planned.suite].baseline;
  TrialSetup setup = setup_after(baseline, state_.plan.suites[planned.suite]);
  Mutant mutant = state_.plan.mutant_to_build(planned);
  setup.mutant = &mutant;
  setup.after_restore = planned.mutation->after_restore;
  const auto run_in = [&](const TrialSetup& tree) {
    return [&, tree](const TestRun& how) {
      return runner_.run(worker, tree, baseline.limits, log, Steps::BuildAndTest, how);
    };
  };
  const auto is_kill = [&](const TrialRecord& record) {
    return state_.is_kill(cell, state_.read(cell, record));
  };
  const auto run = [&] {
    if (!setup.suite.explore) return run_in(setup)({.follow_up = follow_up});
    return explore::run_explored_cell({.follow_up = follow_up, .is_kill = is_kill}, run_in(setup),
                                      run_in(setup_after(baseline, setup.suite)));
  };
  TrialRecord record = run();
  if (record.green() || record.cancelled() || record.restore_failure || is_kill(record) ||
      !state_.plan.add_blamed_includers(planned, log.text(), mutant))
    return record;
  log.append("[again, with no check of types in the files that import it]\n");
  return run();
}

TrialRecord SwitchExecutor::run_unmutated(unsigned worker, std::size_t suite, CellLog& log) {
  const MeasuredBaseline& baseline = *state_.suites[suite].baseline;
  return runner_.with_table(scan::idle_table())
      .run(worker, setup_after(baseline, state_.plan.suites[suite]), baseline.limits, log, Steps::TestOnly,
           {.line = search_.profile().programs.control_line()});
}

TrialRecord SwitchExecutor::run_mutant(unsigned worker, std::size_t cell, CellLog& log, const FollowUp&) {
  const MeasuredBaseline& baseline = *state_.suites.front().baseline;
  TrialSetup setup = setup_after(baseline, state_.plan.suites.front());
  setup.switched_on = true;
  return search_.run(cell, [&](const TestRun& how) {
    const std::uint64_t most_hits = how.has_full_time ? scan::no_hit_limit : hit_limits_[cell];
    TrialRecord record = runner_.with_table(scan::mutant_table(cell, most_hits))
                             .run(worker, setup, baseline.limits, log, Steps::TestOnly, how);
    const auto reading = scan::read_mutant_table(record.table);
    record.lost_switch = !reading && !record.cancelled();
    // A program notes no signal after the alarm, which matters only to a failure.
    const bool is_settled =
        record.suite.success() || (record.suite.kind == JobEnding::Kind::TimedOut && !record.suite.spun);
    record.looped = reading && reading->hit_the_limit && !is_settled;
    record.missed = reading && reading->hits == 0;
    if (const std::uint64_t signals = scan::signals_in(record.table) & ~usual_signals_; signals != 0)
      record.outside_signal = std::countr_zero(signals);
    return record;
  });
}

}  // namespace reproof
