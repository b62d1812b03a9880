#pragma once

#include <mutex>
#include <vector>

#include "runner/schedule/executor.hpp"
#include "runner/schedule/run_state.hpp"
#include "runner/schedule/saved_results.hpp"

namespace reproof {

/// Saves each result as it arrives, and decides when a later run may rely on it.
///
/// A pass is settled at once. Any other result waits for what would have put it in doubt in an unbroken run:
/// a later green run of its suite, which shows that no mutant has left the suite red, and for one that awaits
/// load, a call of `clear_of_load`. Every member may be called from several threads.
class ResumeLog {
 public:
  using Moment = RunClock::Moment;

  ResumeLog(RunState& state, SavedResults& store, bool resumes, const RunClock& clock, Progress& progress);

  /// With `--resume`, enters the settled results of waiting cells in the state, if their baseline agrees.
  void restore();

  /// From now on, whether the suite's new results await load.
  void await_load(std::size_t suite, bool awaits);
  /// Nothing that ran beside the cell puts its result in doubt.
  void clear_of_load(std::size_t cell);
  /// The cell's trials, which began at `start`, are in the state.
  void note_cell(std::size_t cell, Moment start);
  /// A run with no mutant, which began at `start`, was green.
  void note_green(std::size_t suite, Moment start);
  /// A run with no mutant failed, so the suite's results so far are withdrawn, and only its passes are
  /// settled.
  void note_unsteady(std::size_t suite);
  /// Whatever they wait for.
  void settle(const std::vector<std::size_t>& cells);
  /// Their present results will never be settled.
  void withdraw(const std::vector<std::size_t>& cells);

  /// True, once, when so much work waits for a green run that one with no mutant is worth its time.
  [[nodiscard]] bool wants_green_run(std::size_t suite);

  /// The deadline cut the run. Says so if running it again would get no further.
  void note_deadline();

 private:
  struct Waiting {
    std::size_t cell = 0;
    Moment since;
    bool awaits_load = false;
    bool awaits_green = true;
  };

  struct SuiteAccount {
    std::vector<Waiting> waiting;
    /// Those that arrived since a green run was last made or asked for, and their time.
    std::size_t results_at_stake = 0;
    Milliseconds at_stake{0};
    /// What the next cell, and a run with no mutant, are likely to take.
    Milliseconds last_cell{0};
    Milliseconds green_run{0};
    std::size_t green_runs_asked = 0;
    bool awaits_load = false;
    bool is_unsteady = false;
  };

  [[nodiscard]] std::string baseline_of(std::size_t cell) const;
  [[nodiscard]] bool is_worth_saving(std::size_t cell) const;
  void settle_waiting(SuiteAccount& account, const std::function<void(Waiting&)>& update);

  const Plan& plan_;
  bool resumes_;
  const RunClock& clock_;
  Progress& progress_;
  RunState& state_;
  std::mutex mutex_;
  SavedResults& store_;
  std::vector<SuiteAccount> suites_;
  bool has_spoken_ = false;
  bool has_advanced_ = false;
};

}  // namespace reproof
