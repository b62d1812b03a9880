#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "reports/result.hpp"
#include "runner/grading/timeline_budget.hpp"
#include "runner/plan/killer_log.hpp"
#include "runner/plan/plan.hpp"
#include "runner/schedule/trial_record.hpp"

namespace reproof {

/// All that a run has learned of one cell.
struct CellState {
  Baseline baseline;
  Observation observation;
  /// Of its latest trial, if that passed.
  WireSample wire;
  std::vector<WireChange> wire_changes;
  Timeline timeline;
  ExploredTrial explored;
  /// The killed cell that gives its evidence.
  std::optional<std::size_t> control;
  /// The switched build holds it.
  bool is_switched = false;
  Milliseconds duration{0};
  std::string log;
  /// Of an executor that passed it on. Its log begins with this.
  std::string earlier_output;
};

struct SuiteState {
  std::optional<MeasuredBaseline> baseline;
  /// The plan's cells that use it.
  std::vector<std::size_t> cells;
  std::size_t unmutated_runs = 0;
  bool failed_unmutated = false;
  /// What was red in those runs, without details.
  std::set<std::string> unsteady_checks;
  /// If the suite fails on a source that only reads differently: what was red then, without details.
  std::optional<std::set<std::string>> text_checks;
};

/// The state of a run, by the plan's indices. A cell's entry belongs to the thread that runs it;
/// `note_unmutated` alone may be called from several at once.
class RunState {
 public:
  explicit RunState(const Plan& its_plan, unsigned workers = 1);

  void note_baseline(std::size_t suite, MeasuredBaseline baseline);
  /// Checks that fail in an unmutated run cannot kill. `conditions` ends "it also fails with no mutant".
  void note_unmutated(std::size_t suite, const TrialRecord& record, const std::string& conditions);
  /// The suite failed although the edits to its sources changed no behaviour. What failed reads their text,
  /// and cannot kill a mutant that has no named check.
  void note_text_checks(std::size_t suite, const std::vector<std::string>& red_checks);
  /// Takes a timeline for each of the cell's trials, and keeps the one that its grade rests on.
  void note_timelines(std::size_t cell, std::vector<Timeline> timelines);
  [[nodiscard]] Trial read(std::size_t cell, const TrialRecord& record) const;

  /// Gives each cell that passed its best control among the killed ones.
  void assign_controls();

  /// The run has stopped. A cell that passed is not UNGRADABLE while its control or probe has not had its
  /// turn. True if any selected cell is left unrun.
  bool withdraw_unsettled();

  /// How many of the suite's trials may run at a time.
  [[nodiscard]] unsigned jobs_for(std::size_t suite) const {
    return suites[suite].baseline->runs_alone ? 1 : jobs;
  }

  [[nodiscard]] Grade grade_of(std::size_t cell) const;
  /// By that trial alone.
  [[nodiscard]] bool is_kill(std::size_t cell, const Trial& trial) const;
  /// The suite has had a run with no mutant, and all were green.
  [[nodiscard]] bool is_steady(std::size_t suite) const;
  /// The cell has a mutant and a green baseline, and has not run.
  [[nodiscard]] bool is_waiting(std::size_t cell) const;
  /// The selected cells and their controls, in fixture order.
  [[nodiscard]] std::vector<CellResult> results() const;

  const Plan& plan;
  std::vector<CellState> cells;
  std::vector<SuiteState> suites;
  unsigned jobs = 1;
  unsigned most_jobs_used = 1;
  /// Null outside a scan.
  KillerLog* killers = nullptr;
  /// The run stopped before an unmutated run that some kill was waiting for.
  std::atomic<bool> control_was_cut = false;
  /// An `afterRestore` failed, and no green run has shown since that the tree is sound.
  bool is_tainted = false;

 private:
  [[nodiscard]] bool is_unrun(std::size_t cell) const;
  [[nodiscard]] Expectation expectation_of(std::size_t cell) const;
  [[nodiscard]] CellResult result_of(std::size_t cell) const;

  mutable std::mutex mutex_;
  std::vector<std::string> unsteady_;
  /// Apart, so that many kills leave room for the cells that need a look.
  TimelineBudget baseline_frames_;
  TimelineBudget killed_frames_;
  TimelineBudget other_frames_;
};

}  // namespace reproof
