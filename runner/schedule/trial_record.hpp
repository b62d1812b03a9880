#pragma once

#include <functional>

#include "reports/progress.hpp"
#include "runner/grading/grade.hpp"
#include "runner/grading/timeouts.hpp"
#include "runner/grading/wire_evidence.hpp"
#include "support/environment.hpp"

namespace reproof {

namespace explore {
struct Schedule;
}
struct TrialRecord;

/// What a search adds to the run that stands for it.
struct ExploredTrial {
  /// The order in which the run failed.
  std::shared_ptr<const explore::Schedule> order;
  /// Of a finding: its schedule file, and its readable steps.
  std::string schedule;
  std::vector<std::string> steps;
  /// Of a baseline: why it has not passed its search.
  std::string fault;
  /// A run that passed, if the failure does not follow the order.
  std::shared_ptr<const TrialRecord> passing;
  /// The run of `order` with no mutant, if that failed.
  std::shared_ptr<const TrialRecord> failed_unmutated;
};

/// What one build and run left, before it is read for any cell.
struct TrialRecord {
  JobEnding build;
  JobEnding suite;
  /// Of empty output if the suite did not run.
  std::shared_ptr<const Transcript> transcript;
  /// Why the fixture's `junit` file could not be read. Empty if it could, or there is none.
  std::string junit_fault;
  std::optional<std::string> restore_failure;
  /// Of a baseline: what confinement refused it.
  std::string refusal;
  WireSample wire;
  Timeline timeline;
  ExploredTrial explored;
  /// The switch table as the trial left it. Empty if there was none.
  std::string table;

  /// Why the next executor must decide. Then nothing else here counts.
  std::string passed_on;

  /// The suite did not end by itself, and the transcript ends where it was stopped.
  bool is_cut = false;
  // Of a switched mutant; see `Trial`.
  bool looped = false;
  bool missed = false;
  /// The suite removed the switch, so nothing shows that the mutant was on.
  bool lost_switch = false;
  /// A signal from outside that ended one of its processes, as none does with no mutant. 0 for none.
  int outside_signal = 0;

  [[nodiscard]] bool cancelled() const { return Trial{build, suite}.cancelled(); }
  [[nodiscard]] bool green() const { return build.success() && suite.success() && explored.fault.empty(); }
  /// "the build failed (exit 2)". Empty if green.
  [[nodiscard]] std::string failure() const;
};

struct TestRun;

using RunTests = std::function<TrialRecord(const TestRun&)>;
/// Gets a trial's record while the tree still holds its mutant and its build, and may run tests there again.
/// If the workspace repeats the trial, it is called afresh.
using FollowUp = std::function<void(const TrialRecord& first, const RunTests& run_again)>;

/// How a trial departs from a plain run of its suite's command.
struct TestRun {
  /// Runs in the command's place.
  std::string line;
  /// 0: no limit.
  Milliseconds cpu_limit{0};
  /// A baseline. The run is stopped at the first failed check that this lacks.
  const Transcript* stop_at_failure_beyond = nullptr;
  /// Also gets the output.
  std::function<void(std::string_view)> tap;
  /// Called if the suite ran.
  FollowUp follow_up;
  /// A switched mutant is not cut for how often it runs.
  bool has_full_time = false;
  /// A baseline. Where the run would be cut as a suspected hang, it goes on for its full time instead, unless
  /// it shows a failed check that this lacks. A try to prove it endless may still end it.
  const Transcript* go_on_unless_failed_beyond = nullptr;

  // For a suite that is explored.
  /// What the search looks for. Left out: any failure.
  std::function<bool(const TrialRecord&)> is_kill;
  /// One run in this order, and no search.
  std::shared_ptr<const explore::Schedule> order;
  /// Set for each single run.
  Environment variables;
  Milliseconds extra_time{0};
};

struct TimeSpan {
  std::chrono::system_clock::time_point began;
  std::chrono::system_clock::time_point ended;
};

/// A suite's run with no mutant, and what follows from it for the suite's cells.
struct MeasuredBaseline {
  BaselineResult result;
  std::shared_ptr<const Transcript> transcript;
  /// The wire tallies of each green unmutated run so far.
  std::vector<WireSample> wire;
  StepTimes limits;
  /// 0: no limit.
  ResourceUse resource_limits;
  Milliseconds rebuild_timeout{0};
  bool host_network = false;
  /// It was measured on schemata, so its cells need no build.
  bool is_switched = false;
  /// Two runs of it would share the host's ports, or a results file outside the project.
  bool runs_alone = false;
  /// When the suite first ran after its `build`. Empty if it has none.
  TimeSpan first_tests;
};

/// Shows `run` as a step that ends "green", "red" or "stopped".
TrialRecord run_as_step(Progress& progress, unsigned worker, const std::string& step,
                        const std::function<TrialRecord()>& run);

}  // namespace reproof
