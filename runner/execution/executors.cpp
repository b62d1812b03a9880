#include "runner/execution/executors.hpp"

#include "mutator/generate/switch_table.hpp"

namespace reproof {

TrialRecord RebuildExecutor::run_unmutated(unsigned worker, std::size_t suite, CellLog& log) {
  const MeasuredBaseline& baseline = *state_.suites[suite].baseline;
  return runner_.run(worker, setup_after(baseline, state_.plan.suites[suite]), baseline.limits, log);
}

TrialRecord RebuildExecutor::run_mutant(unsigned worker, std::size_t cell, CellLog& log) {
  const Cell& planned = state_.plan.cells[cell];
  const MeasuredBaseline& baseline = *state_.suites[planned.suite].baseline;
  TrialSetup setup = setup_after(baseline, state_.plan.suites[planned.suite]);
  setup.mutant = planned.mutant();
  setup.after_restore = planned.mutation->after_restore;
  return runner_.run(worker, setup, baseline.limits, log);
}

TrialRecord SwitchExecutor::run_unmutated(unsigned worker, std::size_t suite, CellLog& log) {
  const MeasuredBaseline& baseline = *state_.suites[suite].baseline;
  return runner_.with_table(scan::idle_table())
      .run(worker, setup_after(baseline, state_.plan.suites[suite]), baseline.limits, log, Steps::TestOnly);
}

TrialRecord SwitchExecutor::run_mutant(unsigned worker, std::size_t cell, CellLog& log) {
  const MeasuredBaseline& baseline = *state_.suites.front().baseline;
  TrialSetup setup = setup_after(baseline, state_.plan.suites.front());
  setup.switched_on = true;
  const TrialRunner switched = runner_.with_table(scan::mutant_table(cell, hit_limits_[cell]));
  return search_.run(cell, [&](const TestRun& how) {
    TrialRecord record = switched.run(worker, setup, baseline.limits, log, Steps::TestOnly, how);
    const auto reading = scan::read_mutant_table(record.table);
    record.lost_switch = !reading && !record.cancelled();
    record.looped = reading && reading->hit_the_limit;
    record.missed = reading && reading->hits == 0;
    return record;
  });
}

}  // namespace reproof
