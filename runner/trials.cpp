#include "runner/trials.hpp"

#include <algorithm>

#include "mutator/scan/switch_table.hpp"
#include "support/text.hpp"

namespace reproof {

std::string outcome_of(const TrialRecord& record) {
  return record.cancelled() ? "stopped" : record.green() ? "green" : "red";
}

Trials::Trials(const Project& project, const Plan& its_plan, Workspace& workspace,
               const RunOptions& its_options, Progress& its_progress)
    : plan(its_plan),
      options(its_options),
      progress(its_progress),
      runner{project, workspace, options.deadline},
      ledger(plan) {
  const auto runnable =
      std::ranges::count_if(plan.cells, [](const Cell& c) { return c.selected && c.mutant() != nullptr; });
  if (workspace.isolates()) jobs = static_cast<unsigned>(std::clamp<long>(runnable, 1, options.jobs));
}

void Trials::measure_baseline(std::size_t suite) {
  progress.started(0, "baseline of " + plan.suites[suite].command);
  auto baseline = reproof::measure_baseline(runner, plan.suites[suite], options.repeat,
                                            [&](const std::string& message) { progress.notice(message); });
  progress.finished(0, !baseline ? "stopped" : baseline->result.failure.empty() ? "green" : "red");
  if (baseline) ledger.note_baseline(suite, std::move(*baseline));
}

bool Trials::runs_alone(std::size_t suite) const {
  const fs::path& root = runner.project.root;
  return jobs == 1 || ledger.suites[suite].baseline->host_network ||
         !is_within(fs::weakly_canonical(root / plan.suites[suite].junit), root);
}

std::vector<std::size_t> Trials::waiting_cells(std::size_t suite) const {
  std::vector<std::size_t> cells = ledger.suites[suite].cells;
  std::erase_if(cells, [&](std::size_t cell) {
    return !plan.cells[cell].selected || !ledger.is_waiting(cell) ||
           ledger.cells[cell].in_schemata.has_value() != ledger.suites[suite].baseline->is_switched;
  });
  return cells;
}

void Trials::try_selected_cells() {
  std::vector<Task> together;
  std::vector<std::vector<std::size_t>> alone;
  for (std::size_t suite = 0; suite < plan.suites.size(); ++suite) {
    std::vector<std::size_t> cells = waiting_cells(suite);
    if (cells.empty()) continue;
    if (runs_alone(suite)) {
      progress.expect(cells.size(), 1);
      alone.push_back(std::move(cells));
    } else {
      std::ranges::copy(with_load_controls(suite, cells, jobs, !plan.suites[suite].build.empty()),
                        std::back_inserter(together));
    }
  }
  if (!together.empty()) most_jobs_used = jobs;
  try_together(together);
  for (const auto& cells : alone) try_alone(cells);
}

void Trials::try_together(const std::vector<Task>& tasks) {
  progress.expect(tasks.size(), jobs);
  run_in_parallel(tasks.size(), jobs, [&](unsigned worker, std::size_t i) {
    if (tasks[i].cell) {
      try_cell(worker, *tasks[i].cell);
    } else {
      try_unmutated(worker, tasks[i].suite, "under parallel load; run with -j1");
    }
  });

  std::vector<std::size_t> doubted;
  for (const Task& task : tasks) {
    if (task.cell && load_may_have_decided(task)) doubted.push_back(*task.cell);
  }
  // A result that is in doubt must not stand if the run stops before its second try.
  for (const std::size_t cell : doubted) ledger.cells[cell].observation.trials.clear();
  if (doubted.empty() || stopped()) return;
  progress.notice("trying " + counted(doubted.size(), "cell") +
                  " again alone, since parallel load may have decided the result");
  progress.expect(doubted.size(), 1);
  for (const std::size_t cell : doubted) try_cell(0, cell);
}

bool Trials::load_may_have_decided(const Task& task) const {
  const SuiteState& suite = ledger.suites[task.suite];
  const Grade grade = ledger.grade_of(*task.cell);
  if (passed(grade) || grade.verdict == Verdict::NotRun) return false;
  // A scan meets many hangs, and a second wait for each would double their cost.
  if (plan.cells[*task.cell].mutation->generated) return suite.unmutated_runs == 0;
  const auto timed_out = [](const Trial& trial) {
    return trial.build.kind == Ending::Kind::TimedOut || trial.suite.kind == Ending::Kind::TimedOut;
  };
  return suite.failed_unmutated || suite.unmutated_runs == 0 || grade.reason == Reason::Timeout ||
         std::ranges::any_of(ledger.cells[*task.cell].observation.trials, timed_out);
}

void Trials::try_alone(const std::vector<std::size_t>& cells) {
  const std::size_t suite = plan.cells[cells.front()].suite;
  for (const std::size_t cell : cells) {
    if (tainted_ && !try_unmutated(0, suite, "after a failed `afterRestore`") && !stopped()) {
      ledger.cells[cell].observation.obstacle = {
          Reason::RestoreFailed, "the suite is red since an earlier cell's `afterRestore` failed"};
      continue;
    }
    tainted_ = false;
    try_cell(0, cell);
  }
  if (!tainted_ && runner.workspace.carries_state(plan.suites[suite])) {
    try_unmutated(0, suite, "once earlier runs have left their files");
  }
}

TrialRecord Trials::run_mutant(unsigned worker, std::size_t index, CellLog& log) const {
  const Cell& cell = plan.cells[index];
  const MeasuredBaseline& baseline = *ledger.suites[cell.suite].baseline;
  Scene scene = baseline.scene(plan.suites[cell.suite]);
  if (const auto& on = ledger.cells[index].in_schemata) {
    return runner.with_table(scan::mutant_table(on->slot, on->hit_limit))
        .run(worker, scene, baseline.limits, log, Steps::TestOnly);
  }
  scene.mutant = cell.mutant();
  scene.after_restore = cell.mutation->after_restore;
  return runner.run(worker, scene, baseline.limits, log);
}

void Trials::try_cell(unsigned worker, std::size_t cell) {
  if (stopped()) return;
  const Mutation& mutation = *plan.cells[cell].mutation;
  progress.started(worker, mutation.name);
  CellState& state = ledger.cells[cell];
  CellLog log;
  std::vector<Trial> trials;
  for (bool go_on = true; go_on && trials.size() < options.repeat;) {
    TrialRecord record = run_mutant(worker, cell, log);
    if (state.in_schemata && !record.cancelled() && !scan::read_mutant_table(record.table)) {
      state.in_schemata.reset();
      state.observation.reach = Reach::Unknown;
      return progress.finished(worker, "left for a rebuild, since the suite removed the switch");
    }
    trials.push_back(ledger.read(cell, record));
    for (const std::string& check : trials.back().reading.red_checks) log.append("[red: " + check + "]\n");
    state.duration += record.build.duration + record.suite.duration;
    state.wire = std::move(record.wire);
    if (record.restore_failure) {
      state.observation.obstacle = {Reason::RestoreFailed, *record.restore_failure};
      tainted_ = true;
    }
    go_on = !record.cancelled() && record.build.success() && !record.restore_failure;
  }
  state.observation.trials = std::move(trials);
  state.log = log.save(runner.project, mutation.id);
  const Grade grade = ledger.grade_of(cell);
  // The verdict waits for the controls, so progress tells only what the suite did.
  progress.finished(worker, passed(grade) ? "green"
                            : grade.verdict == Verdict::Killed
                                ? (mutation.generated ? "red" : "red at its check")
                            : grade.verdict == Verdict::WrongRed ? "red elsewhere"
                            : grade.reason == Reason::None       ? "stopped"
                                                                 : std::string(name_of(grade.reason)));
}

bool Trials::try_unmutated(unsigned worker, std::size_t suite, const std::string& conditions) {
  if (stopped()) return false;
  progress.started(worker, "no mutant");
  const MeasuredBaseline& baseline = *ledger.suites[suite].baseline;
  CellLog log;
  const TrialRecord record = runner.with_table(baseline.is_switched ? scan::idle_table() : "")
                                 .run(worker, baseline.scene(plan.suites[suite]), baseline.limits, log,
                                      baseline.is_switched ? Steps::TestOnly : Steps::BuildAndTest);
  progress.finished(worker, outcome_of(record));
  ledger.note_unmutated(suite, record, conditions);
  if (!record.green() && !record.cancelled()) {
    progress.notice("with no mutant, " + record.failure() + " " + conditions +
                    " (log: " + log.save(runner.project, "unmutated-" + std::to_string(suite)) + ")");
  }
  return record.green();
}

}  // namespace reproof
