#pragma once

#include <atomic>

#include "reports/progress.hpp"
#include "runner/plan/run_options.hpp"
#include "runner/schedule/resume_log.hpp"
#include "runner/schedule/run_state.hpp"
#include "runner/schedule/tasks.hpp"

namespace reproof {

/// "green", "red" or "stopped".
std::string outcome_of(const TrialRecord& record);

/// Runs trials and enters them in the ledger. The steps of an experiment share one.
class Trials {
 public:
  Trials(const Project& project, const Plan& its_plan, Workspace& workspace, const RunOptions& its_options,
         Progress& its_progress);

  [[nodiscard]] bool stopped() const { return should_stop(options.deadline); }
  /// Two runs of a suite would share the host's ports, or a results file outside the project.
  [[nodiscard]] bool runs_alone(std::size_t suite) const;

  void measure_baseline(std::size_t suite);
  /// Those that wait, and that their suite's present baseline fits: switched cells on schemata, else the
  /// others.
  void try_selected_cells();
  /// The cells are of one suite.
  void try_alone(const std::vector<std::size_t>& cells);
  /// True if it is green.
  bool try_unmutated(unsigned worker, std::size_t suite, const std::string& conditions);
  /// Enters nothing.
  TrialRecord run_mutant(unsigned worker, std::size_t index, CellLog& log, const TestRun& how = {}) const;

  const Plan& plan;
  const RunOptions& options;
  Progress& progress;
  TrialRunner runner;
  RunState state_;
  ResumeLog resume_log;
  /// If set, it stands in for `run_mutant` when a cell is graded.
  std::function<TrialRecord(unsigned worker, std::size_t cell, CellLog&)> hunt;
  unsigned jobs = 1;
  unsigned most_jobs_used = 1;
  /// The run stopped before an unmutated run that some kill was waiting for.
  std::atomic<bool> control_was_cut = false;

 private:
  [[nodiscard]] std::vector<std::size_t> waiting_cells(std::size_t suite) const;
  [[nodiscard]] bool load_may_have_decided(const Task& task, bool ran_beside_a_limit) const;
  [[nodiscard]] bool hit_a_limit(std::size_t cell) const;
  /// False if the suite is red with no mutant since an `afterRestore` failed.
  bool clear_the_way(std::size_t suite);
  TrialRecord run_unmutated(unsigned worker, std::size_t suite, CellLog& log) const;
  void try_together(const std::vector<Task>& tasks);
  /// Runs the tasks, and for each suite with a kill a closing run with no mutant.
  void run_and_close(const std::vector<Task>& tasks,
                     const std::function<void(unsigned, std::size_t)>& run_task);
  /// Shows that no mutant has left the suite red.
  void close(unsigned worker, std::size_t suite);
  [[nodiscard]] bool is_kill(std::size_t cell) const;
  void try_cell(unsigned worker, std::size_t cell);

  /// An `afterRestore` failed, and no green run has shown since that the tree is sound.
  bool tainted_ = false;
};

}  // namespace reproof
