#include "runner/schedule/scheduler.hpp"

#include <algorithm>
#include <map>

#include "mutator/generate/switch_table.hpp"
#include "runner/schedule/load_log.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr const char* after_earlier_runs = "once earlier runs have left their state";

}  // namespace

std::string outcome_of(const TrialRecord& record) {
  return record.cancelled() ? "stopped" : record.green() ? "green" : "red";
}

Trials::Trials(const Project& project, const Plan& its_plan, Workspace& workspace,
               const RunOptions& its_options, Progress& its_progress)
    : plan(its_plan),
      options(its_options),
      progress(its_progress),
      runner{project, workspace, options.deadline},
      state_(plan),
      resume_log(project, plan, workspace, options, progress, state_) {
  const auto runnable =
      std::ranges::count_if(plan.cells, [](const Cell& c) { return c.selected && c.mutant() != nullptr; });
  if (workspace.isolates()) jobs = static_cast<unsigned>(std::clamp<long>(runnable, 1, options.jobs));
}

void Trials::measure_baseline(std::size_t suite) {
  progress.started(0, "baseline of " + plan.suites[suite].command);
  auto baseline = reproof::measure_baseline(runner, plan.suites[suite], options.repeat,
                                            [&](const std::string& message) { progress.notice(message); });
  progress.finished(0, !baseline ? "stopped" : baseline->result.failure.empty() ? "green" : "red");
  if (baseline) state_.note_baseline(suite, std::move(*baseline));
}

bool Trials::runs_alone(std::size_t suite) const {
  const fs::path& root = runner.project.root;
  return jobs == 1 || state_.suites[suite].baseline->host_network ||
         !is_within(fs::weakly_canonical(root / plan.suites[suite].junit), root);
}

std::vector<std::size_t> Trials::waiting_cells(std::size_t suite) const {
  std::vector<std::size_t> cells = state_.suites[suite].cells;
  std::erase_if(cells, [&](std::size_t cell) {
    return !plan.cells[cell].selected || !state_.is_waiting(cell) ||
           state_.cells[cell].in_schemata.has_value() != state_.suites[suite].baseline->is_switched;
  });
  return cells;
}

void Trials::try_selected_cells() {
  resume_log.restore();
  std::vector<Task> together;
  std::vector<std::vector<std::size_t>> alone;
  for (std::size_t suite = 0; suite < plan.suites.size(); ++suite) {
    std::vector<std::size_t> cells = waiting_cells(suite);
    if (state_.suites[suite].failed_unmutated) resume_log.note_unsteady(suite);
    if (cells.empty()) continue;
    if (runs_alone(suite)) {
      progress.expect(cells.size(), 1);
      alone.push_back(std::move(cells));
    } else if (state_.suites[suite].baseline->is_switched) {
      // Its probes have run side by side already.
      for (const std::size_t cell : cells) together.push_back({suite, cell});
    } else {
      std::ranges::copy(with_load_controls(suite, cells, jobs), std::back_inserter(together));
    }
  }
  if (!together.empty()) most_jobs_used = jobs;
  try_together(together);
  for (const auto& cells : alone) try_alone(cells);
}

void Trials::try_together(const std::vector<Task>& tasks) {
  progress.expect(tasks.size(), jobs);
  // Switched cells are many and quick, and load does not put them in doubt one by one.
  const auto is_switched = [&](std::size_t suite) { return state_.suites[suite].baseline->is_switched; };
  for (const Task& task : tasks) resume_log.await_load(task.suite, !is_switched(task.suite));
  const std::string conditions = "under parallel load; run with -j1";
  LoadLog load(tasks);
  const auto is_doubted = [&](std::size_t i) {
    return load_may_have_decided(tasks[i], load.ran_beside_a_limit(i));
  };
  run_and_close(tasks, [&](unsigned worker, std::size_t i) {
    const auto [suite, cell] = tasks[i];
    load.begin(i);
    if (!cell || resume_log.wants_green_run(suite)) try_unmutated(worker, suite, conditions);
    if (cell) try_cell(worker, *cell);
    const bool hit_a_limit = cell && !plan.suites[suite].has_generated_cells && hit_a_limit(*cell);
    for (const std::size_t known : load.end(i, hit_a_limit)) {
      if (!is_switched(tasks[known].suite) && !is_doubted(known)) resume_log.clear_of_load(*tasks[known].cell);
    }
  });

  std::vector<std::size_t> doubted;
  std::vector<std::size_t> sound;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (tasks[i].cell) (is_doubted(i) ? doubted : sound).push_back(*tasks[i].cell);
  }
  resume_log.withdraw(doubted);
  if (!stopped()) resume_log.settle(sound);
  // A result that is in doubt must not stand if the run stops before its second try.
  for (const std::size_t cell : doubted) state_.cells[cell].observation.trials.clear();
  if (doubted.empty() || stopped()) return;
  progress.notice("trying " + counted(doubted.size(), "cell") +
                  " again alone, since parallel load may have decided the result");
  progress.expect(doubted.size(), 1);
  std::map<std::size_t, std::vector<std::size_t>> by_suite;
  for (const std::size_t cell : doubted) by_suite[plan.cells[cell].suite].push_back(cell);
  for (const auto& [suite, cells] : by_suite) try_alone(cells);
}

void Trials::run_and_close(const std::vector<Task>& tasks,
                           const std::function<void(unsigned, std::size_t)>& run_task) {
  std::vector<std::atomic<bool>> has_kill(plan.suites.size());
  std::vector<std::atomic<bool>> is_closed(plan.suites.size());
  std::atomic<std::size_t> tasks_left = tasks.size();
  const auto close_if_due = [&](unsigned worker, std::size_t suite) {
    if (has_kill[suite] && !is_closed[suite].exchange(true)) close(worker, suite);
  };
  run_in_parallel(tasks.size() + plan.suites.size(), jobs, [&](unsigned worker, std::size_t i) {
    if (i < tasks.size()) {
      run_task(worker, i);
      if (tasks[i].cell && is_kill(*tasks[i].cell)) has_kill[tasks[i].suite] = true;
      --tasks_left;
    } else if (tasks_left <= 1) {
      // It need not wait for the last cell: whatever one cell has left for another is there already.
      close_if_due(worker, i - tasks.size());
    }
  });
  run_in_parallel(plan.suites.size(), jobs, close_if_due);
}

void Trials::close(unsigned worker, std::size_t suite) {
  if (!try_unmutated(worker, suite, after_earlier_runs) && stopped()) control_was_cut = true;
}

bool Trials::is_kill(std::size_t cell) const { return state_.grade_of(cell).verdict == Verdict::Killed; }

bool Trials::hit_a_limit(std::size_t cell) const {
  return std::ranges::any_of(state_.cells[cell].observation.trials, [](const Trial& trial) {
    return trial.build.kind == JobEnding::Kind::TimedOut || trial.suite.kind == JobEnding::Kind::TimedOut ||
           trial.suite.kind == JobEnding::Kind::OutOfMemory;
  });
}

bool Trials::load_may_have_decided(const Task& task, bool ran_beside_a_limit) const {
  const Grade grade = state_.grade_of(*task.cell);
  if (passed(grade) || grade.verdict == Verdict::NotRun) return false;
  if (!state_.is_steady(task.suite)) return true;
  // A scan meets many hangs, and a second wait for each would double their cost.
  return !plan.cells[*task.cell].mutation->generated && (grade.reason == Reason::Timeout || ran_beside_a_limit);
}

void Trials::try_alone(const std::vector<std::size_t>& cells) {
  const std::size_t suite = plan.cells[cells.front()].suite;
  resume_log.await_load(suite, false);
  // A deadline may cut the closing run, so one comes first too.
  if (options.deadline) try_unmutated(0, suite, after_earlier_runs);
  for (const std::size_t cell : cells) {
    if (clear_the_way(suite)) {
      if (resume_log.wants_green_run(suite)) try_unmutated(0, suite, after_earlier_runs);
      try_cell(0, cell);
    } else {
      state_.cells[cell].observation.obstacle = {
          Reason::RestoreFailed, "the suite is red since an earlier cell's `afterRestore` failed"};
    }
  }
  if (tainted_) return;
  if (std::ranges::none_of(cells, [&](std::size_t cell) { return is_kill(cell); }))
    return resume_log.settle(cells);
  close(0, suite);
}

bool Trials::clear_the_way(std::size_t suite) {
  if (stopped()) return true;
  if (tainted_) {
    tainted_ = !try_unmutated(0, suite, "after a failed `afterRestore`") && !stopped();
    return !tainted_;
  }
  if (!runner.workspace.has_leftovers()) return true;
  // The first run may trip over what a mutant left, and clean it up. Only a second failure counts.
  CellLog log;
  progress.started(0, "no mutant, after one that left files");
  const auto start = std::chrono::steady_clock::now();
  const TrialRecord record = run_unmutated(0, suite, log);
  progress.finished(0, outcome_of(record));
  if (record.green()) resume_log.note_green(suite, start);
  if (!record.green()) try_unmutated(0, suite, "once a mutant has left its files");
  return true;
}

TrialRecord Trials::run_unmutated(unsigned worker, std::size_t suite, CellLog& log) const {
  const MeasuredBaseline& baseline = *state_.suites[suite].baseline;
  return runner.with_table(baseline.is_switched ? scan::idle_table() : "")
      .run(worker, baseline.setup(plan.suites[suite]), baseline.limits, log,
           baseline.is_switched ? Steps::TestOnly : Steps::BuildAndTest);
}

TrialRecord Trials::run_mutant(unsigned worker, std::size_t index, CellLog& log, const TestRun& how) const {
  const Cell& cell = plan.cells[index];
  const MeasuredBaseline& baseline = *state_.suites[cell.suite].baseline;
  TrialSetup setup = baseline.setup(plan.suites[cell.suite]);
  if (const auto& on = state_.cells[index].in_schemata) {
    setup.switched_on = true;
    return runner.with_table(scan::mutant_table(on->slot, on->hit_limit))
        .run(worker, setup, baseline.limits, log, Steps::TestOnly, how);
  }
  setup.mutant = cell.mutant();
  setup.after_restore = cell.mutation->after_restore;
  return runner.run(worker, setup, baseline.limits, log);
}

void Trials::try_cell(unsigned worker, std::size_t cell) {
  if (stopped()) return;
  const Mutation& mutation = *plan.cells[cell].mutation;
  progress.started(worker, mutation.name);
  const auto start = std::chrono::steady_clock::now();
  CellState& state = state_.cells[cell];
  CellLog log;
  std::vector<Trial> trials;
  std::vector<Timeline> timelines;
  for (bool go_on = true; go_on && trials.size() < options.repeat;) {
    TrialRecord record = hunt ? hunt(worker, cell, log) : run_mutant(worker, cell, log);
    if (state.in_schemata && !record.cancelled() && !scan::read_mutant_table(record.table)) {
      state.in_schemata.reset();
      state.observation.reach = Reach::Unknown;
      return progress.finished(worker, "left for a rebuild, since the suite removed the switch");
    }
    trials.push_back(state_.read(cell, record));
    for (const std::string& check : trials.back().checks.red_checks) log.append("[red: " + check + "]\n");
    state.duration += record.build.duration + record.suite.duration;
    state.wire = std::move(record.wire);
    timelines.push_back(std::move(record.timeline));
    if (record.restore_failure) {
      state.observation.obstacle = {Reason::RestoreFailed, *record.restore_failure};
      tainted_ = true;
    }
    go_on = !record.cancelled() && record.build.success() && !record.restore_failure;
  }
  state.observation.trials = std::move(trials);
  state_.note_timelines(cell, std::move(timelines));
  state.log = log.save(runner.project, mutation.id);
  resume_log.note_cell(cell, start);
  const Grade grade = state_.grade_of(cell);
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
  CellLog log;
  const auto start = std::chrono::steady_clock::now();
  const TrialRecord record = run_unmutated(worker, suite, log);
  progress.finished(worker, outcome_of(record));
  state_.note_unmutated(suite, record, conditions);
  if (record.green()) resume_log.note_green(suite, start);
  if (!record.green() && !record.cancelled()) {
    resume_log.note_unsteady(suite);
    progress.notice("with no mutant, " + record.failure() + " " + conditions +
                    " (log: " + log.save(runner.project, "unmutated-" + std::to_string(suite)) + ")");
  }
  return record.green();
}

}  // namespace reproof
