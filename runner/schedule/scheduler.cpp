#include "runner/schedule/scheduler.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "runner/plan/controls.hpp"
#include "runner/schedule/confirmation.hpp"
#include "runner/schedule/load_log.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr const char* after_earlier_runs = "once earlier runs have left their state";

}  // namespace

std::vector<std::size_t> Scheduler::waiting_cells(std::size_t suite) const {
  std::vector<std::size_t> cells = state_.suites[suite].cells;
  std::erase_if(cells, [&](std::size_t cell) {
    return !plan_.cells[cell].selected || !executor_.takes(cell) || !state_.is_waiting(cell) ||
           state_.cells[cell].is_switched != state_.suites[suite].baseline->is_switched;
  });
  return cells;
}

void Scheduler::try_selected_cells() {
  resume_log_.restore();
  std::vector<Task> together;
  std::vector<std::vector<std::size_t>> alone;
  for (std::size_t suite = 0; suite < plan_.suites.size(); ++suite) {
    std::vector<std::size_t> cells = waiting_cells(suite);
    if (state_.suites[suite].failed_unmutated) resume_log_.note_unsteady(suite);
    if (cells.empty()) continue;
    if (state_.jobs_for(suite) == 1) {
      progress_.expect(cells.size(), 1);
      alone.push_back(std::move(cells));
    } else if (state_.suites[suite].baseline->is_switched) {
      // Its probes have run side by side already.
      for (const std::size_t cell : cells) together.push_back({suite, cell});
    } else {
      std::ranges::copy(with_load_controls(suite, cells, state_.jobs), std::back_inserter(together));
    }
  }
  if (!together.empty()) state_.most_jobs_used = state_.jobs;
  try_together(together);
  for (const auto& cells : alone) try_alone(cells);
}

void Scheduler::try_missing_controls() {
  for (std::size_t survivor = 0; survivor < plan_.cells.size(); ++survivor) {
    const Cell& cell = plan_.cells[survivor];
    if (!cell.selected || !passed(state_.grade_of(survivor))) continue;
    for (const Evidence wanted : {Evidence::ControlLine, Evidence::ControlFile}) {
      for (const std::size_t control : state_.suites[cell.suite].cells) {
        if (plan_.cells[control].selected || !state_.is_waiting(control) ||
            evidence_from(plan_.cells[control], cell) != wanted)
          continue;
        state_.assign_controls();
        if (state_.cells[survivor].observation.evidence >= wanted) break;
        try_alone({control});
      }
    }
  }
}

void Scheduler::try_together(const std::vector<Task>& tasks) {
  progress_.expect(tasks.size(), state_.jobs);
  // Switched cells are many and quick, and load does not put them in doubt one by one.
  const auto is_switched = [&](std::size_t suite) { return state_.suites[suite].baseline->is_switched; };
  for (const Task& task : tasks) resume_log_.await_load(task.suite, !is_switched(task.suite));
  const std::string conditions = "under parallel load; run with -j1";
  LoadLog load(tasks);
  const auto is_doubted = [&](std::size_t i) {
    return load_may_have_decided(tasks[i], load.ran_beside_a_limit(i));
  };
  run_and_close(tasks, [&](unsigned worker, std::size_t i) {
    const auto [suite, cell] = tasks[i];
    load.begin(i);
    if (!cell || resume_log_.wants_green_run(suite)) try_unmutated(worker, suite, conditions);
    if (cell) try_cell(worker, *cell);
    const bool is_heavy = cell && plan_.suites[suite].killed_by == KilledBy::NamedCheck && hit_a_limit(*cell);
    for (const std::size_t known : load.end(i, is_heavy)) {
      if (!is_switched(tasks[known].suite) && !is_doubted(known))
        resume_log_.clear_of_load(*tasks[known].cell);
    }
  });

  std::vector<std::size_t> doubted;
  std::vector<std::size_t> sound;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (tasks[i].cell) (is_doubted(i) ? doubted : sound).push_back(*tasks[i].cell);
  }
  resume_log_.withdraw(doubted);
  if (!clock_.stopped()) resume_log_.settle(sound);
  // A result that is in doubt must not stand if the run stops before its second try.
  for (const std::size_t cell : doubted) state_.cells[cell].observation.trials.clear();
  if (doubted.empty() || clock_.stopped()) return;
  progress_.notice("trying " + counted(doubted.size(), "cell") +
                   " again alone, since parallel load may have decided the result");
  progress_.expect(doubted.size(), 1);
  std::map<std::size_t, std::vector<std::size_t>> by_suite;
  for (const std::size_t cell : doubted) by_suite[plan_.cells[cell].suite].push_back(cell);
  for (const auto& [suite, cells] : by_suite) try_alone(cells);
}

void Scheduler::run_and_close(const std::vector<Task>& tasks,
                              const std::function<void(unsigned, std::size_t)>& run_task) {
  std::vector<std::atomic<bool>> has_kill(plan_.suites.size());
  std::vector<std::atomic<bool>> is_closed(plan_.suites.size());
  std::atomic<std::size_t> tasks_left = tasks.size();
  const auto close_if_due = [&](unsigned worker, std::size_t suite) {
    if (has_kill[suite] && !is_closed[suite].exchange(true)) close(worker, suite);
  };
  run_in_parallel(tasks.size(), state_.jobs, [&](unsigned worker, std::size_t i) {
    run_task(worker, i);
    if (tasks[i].cell && is_kill(*tasks[i].cell)) has_kill[tasks[i].suite] = true;
    // It need not wait for the last cell: whatever one cell has left for another is there already.
    if (--tasks_left == 1) close_if_due(worker, tasks[i].suite);
  });
  run_in_parallel(plan_.suites.size(), state_.jobs, close_if_due);
}

void Scheduler::close(unsigned worker, std::size_t suite) {
  if (!try_unmutated(worker, suite, after_earlier_runs) && clock_.stopped()) state_.control_was_cut = true;
}

bool Scheduler::is_kill(std::size_t cell) const { return state_.grade_of(cell).verdict == Verdict::Killed; }

bool Scheduler::hit_a_limit(std::size_t cell) const {
  return std::ranges::any_of(state_.cells[cell].observation.trials, [](const Trial& trial) {
    return trial.build.kind == JobEnding::Kind::TimedOut || trial.suite.kind == JobEnding::Kind::TimedOut ||
           trial.suite.kind == JobEnding::Kind::OutOfMemory;
  });
}

bool Scheduler::load_may_have_decided(const Task& task, bool ran_beside_a_limit) const {
  const Grade grade = state_.grade_of(*task.cell);
  if (passed(grade) || grade.verdict == Verdict::NotRun) return false;
  if (!state_.is_steady(task.suite)) return true;
  // A scan meets many hangs, and a second wait for each would double their cost.
  return plan_.suites[task.suite].killed_by == KilledBy::NamedCheck &&
         (grade.reason == Reason::Timeout || ran_beside_a_limit);
}

void Scheduler::try_alone(const std::vector<std::size_t>& cells) {
  const std::size_t suite = plan_.cells[cells.front()].suite;
  resume_log_.await_load(suite, false);
  // A deadline may cut the closing run, so one comes first too.
  if (clock_.time_left()) try_unmutated(0, suite, after_earlier_runs);
  for (const std::size_t cell : cells) {
    if (check_tree_after_mutant(suite)) {
      if (resume_log_.wants_green_run(suite)) try_unmutated(0, suite, after_earlier_runs);
      try_cell(0, cell);
    } else {
      state_.cells[cell].observation.obstacle = {
          Reason::RestoreFailed, "the suite is red since an earlier cell's `afterRestore` failed"};
    }
  }
  if (state_.is_tainted) return;
  if (std::ranges::none_of(cells, [&](std::size_t cell) { return is_kill(cell); }))
    return resume_log_.settle(cells);
  close(0, suite);
}

bool Scheduler::check_tree_after_mutant(std::size_t suite) {
  if (clock_.stopped()) return true;
  if (state_.is_tainted) {
    state_.is_tainted = !try_unmutated(0, suite, "after a failed `afterRestore`") && !clock_.stopped();
    return !state_.is_tainted;
  }
  if (!executor_.has_leftovers()) return true;
  // The first run may trip over what a mutant left, and clean it up. Only a second failure counts.
  CellLog log;
  const auto start = clock_.now();
  const TrialRecord record = run_as_step(progress_, 0, "no mutant, after one that left files",
                                         [&] { return executor_.run_unmutated(0, suite, log); });
  if (record.green()) resume_log_.note_green(suite, start);
  if (!record.green()) try_unmutated(0, suite, "once a mutant has left its files");
  return true;
}

void Scheduler::try_cell(unsigned worker, std::size_t cell) {
  if (clock_.stopped()) return;
  const Mutation& mutation = *plan_.cells[cell].mutation;
  progress_.started(worker, mutation.name);
  const auto start = clock_.now();
  CellState& state = state_.cells[cell];
  CellLog log;
  log.append(std::exchange(state.earlier_output, ""));
  std::vector<Trial> trials;
  std::vector<Timeline> timelines;
  std::size_t wanted = repeat_;
  std::vector<Trial> reruns;
  const FollowUp confirm = [&](const TrialRecord& first, const RunTests& run_again) {
    if (repeat_ > 1 || !trials.empty() || mutation.killed_by != KilledBy::NamedCheck) return;
    const Trial trial = state_.read(cell, first);
    const bool is_red = state_.is_kill(cell, trial);
    if (is_red) log.append("[again, to confirm the kill]\n");
    reruns = is_red ? rerun_red_check(state_, cell, trial, run_again) : std::vector<Trial>();
    wanted = is_red && reruns.empty() ? 2 : 1;
  };
  for (bool go_on = true; go_on && trials.size() < wanted;) {
    TrialRecord record = executor_.run_mutant(worker, cell, log, confirm);
    if (record.lost_switch) {
      state.is_switched = false;
      state.observation.reach = Reach::Unknown;
      return progress_.finished(worker, "left for a rebuild, since the suite removed the switch");
    }
    if (!record.passed_on.empty()) {
      state.earlier_output = log.text() + "[the whole command decides, since " + record.passed_on + "]\n";
      return progress_.finished(worker, "left for the whole command");
    }
    trials.push_back(state_.read(cell, record));
    for (const std::string& check : trials.back().checks.red_checks) log.append("[red: " + check + "]\n");
    state.duration += record.build.duration + record.suite.duration;
    state.wire = std::move(record.wire);
    timelines.push_back(std::move(record.timeline));
    state.explored = record.explored;
    if (record.explored.passing) reruns.push_back(state_.read(cell, *record.explored.passing));
    if (const auto& failed = record.explored.failed_unmutated)
      state_.note_unmutated(plan_.cells[cell].suite, *failed, "under the same schedule");
    if (record.restore_failure) {
      state.observation.obstacle = {Reason::RestoreFailed, *record.restore_failure};
      state_.is_tainted = true;
    }
    go_on = !record.cancelled() && record.build.success() && !record.restore_failure;
  }
  for (Trial& rerun : reruns) {
    state.duration += rerun.suite.duration;
    trials.push_back(std::move(rerun));
  }
  state.observation.trials = std::move(trials);
  state_.note_timelines(cell, std::move(timelines));
  state.log = executor_.keep_log(log, mutation.id);
  resume_log_.note_cell(cell, start);
  const Grade grade = state_.grade_of(cell);
  // The verdict waits for the controls, so progress tells only what the suite did.
  progress_.finished(worker, passed(grade) ? "green"
                             : grade.verdict == Verdict::Killed
                                 ? (mutation.killed_by == KilledBy::AnyCheck ? "red" : "red at its check")
                             : grade.verdict == Verdict::WrongRed ? "red elsewhere"
                             : grade.reason == Reason::None       ? "stopped"
                                                                  : std::string(name_of(grade.reason)));
}

bool Scheduler::try_unmutated(unsigned worker, std::size_t suite, const std::string& conditions) {
  if (clock_.stopped()) return false;
  CellLog log;
  const auto start = clock_.now();
  const TrialRecord record = run_as_step(progress_, worker, "no mutant",
                                         [&] { return executor_.run_unmutated(worker, suite, log); });
  state_.note_unmutated(suite, record, conditions);
  if (record.green()) resume_log_.note_green(suite, start);
  if (!record.green() && !record.cancelled()) {
    resume_log_.note_unsteady(suite);
    progress_.notice("with no mutant, " + record.failure() + " " + conditions +
                     " (log: " + executor_.keep_log(log, "unmutated-" + std::to_string(suite)) + ")");
  }
  return record.green();
}

}  // namespace reproof
