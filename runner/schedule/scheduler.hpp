#pragma once

#include "runner/schedule/executor.hpp"
#include "runner/schedule/resume_log.hpp"
#include "runner/schedule/tasks.hpp"

namespace reproof {

/// Decides which trials to make and in what order, and enters what they show in the state. It starts no
/// process and reads no clock of its own.
class Scheduler {
 public:
  Scheduler(RunState& state, Executor& executor, ResumeLog& resume_log, const RunClock& clock,
            Progress& progress, unsigned repeat)
      : plan_(state.plan),
        state_(state),
        executor_(executor),
        resume_log_(resume_log),
        clock_(clock),
        progress_(progress),
        repeat_(repeat) {}

  /// Those that wait, that the executor takes, and that their suite's present baseline fits: switched cells
  /// on the switched build, else the others.
  void try_selected_cells();

  /// Gives a selected cell that passed the controls that a whole run would have given it.
  void try_missing_controls();

  /// Gives each cell with a named check that passed the wire tallies that its mutant steadily moves.
  void gather_wire_evidence();

 private:
  [[nodiscard]] std::vector<std::size_t> waiting_cells(std::size_t suite) const;
  [[nodiscard]] bool load_may_have_decided(const Task& task, bool ran_beside_a_limit) const;
  [[nodiscard]] bool hit_a_limit(std::size_t cell) const;
  [[nodiscard]] bool is_kill(std::size_t cell) const;

  /// False if the suite is red with no mutant since an `afterRestore` failed.
  bool check_tree_after_mutant(std::size_t suite);

  void try_together(const std::vector<Task>& tasks);
  /// The cells are of one suite.
  void try_alone(const std::vector<std::size_t>& cells);

  /// Runs the tasks, and for each suite with a kill a closing run with no mutant.
  void run_and_close(const std::vector<Task>& tasks,
                     const std::function<void(unsigned, std::size_t)>& run_task);
  /// Shows that no mutant has left the suite red.
  void close(unsigned worker, std::size_t suite);

  void try_cell(unsigned worker, std::size_t cell);
  /// True if it is green.
  bool try_unmutated(unsigned worker, std::size_t suite, const std::string& conditions);

  std::vector<WireChange> confirmed_wire_changes(std::size_t cell);

  const Plan& plan_;
  RunState& state_;
  Executor& executor_;
  ResumeLog& resume_log_;
  const RunClock& clock_;
  Progress& progress_;
  unsigned repeat_;
};

}  // namespace reproof
