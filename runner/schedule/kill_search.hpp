#pragma once

#include <atomic>

#include "runner/schedule/program_runs.hpp"
#include "runner/schedule/run_state.hpp"
#include "runner/schedule/test_groups.hpp"

namespace reproof {

/// What is known of a suite on schemata, from its runs with no mutant.
struct SuiteProfile {
  Milliseconds duration{0};
  Milliseconds cpu{0};
  std::vector<TestGroup> groups;
  ProgramRuns programs;
  /// A run of the whole command may be stopped at its first failed check.
  bool may_stop_early = false;
};

/// A hang that comes last would leave the other workers idle.
void put_last_hangs_first(RunState& state, std::size_t suite);

/// Finds a switched mutant's verdict with as little running as it can. Only the whole command can pass.
class KillSearch {
 public:
  KillSearch(const RunState& state, std::size_t suite, SuiteProfile profile);

  /// The record of the run that decides. `run_line` has the mutant on. Several threads may call it at once.
  TrialRecord run(std::size_t cell, const RunTests& run_line);

  [[nodiscard]] const SuiteProfile& profile() const { return profile_; }

 private:
  /// Whether a failed check is known to fail the command.
  enum class Trust { NotYet, Earned, Lost };

  /// What becomes of a run that looks like a hang. One that is to go on may still be cut, for a proof.
  enum class IfBusy { Cut, GoOn, FullTime };

  [[nodiscard]] bool kills(std::size_t cell, const TrialRecord& record, const TestGroup& group) const;
  /// It was cut early, and shows no kill.
  [[nodiscard]] bool may_be_only_slow(std::size_t cell, const TrialRecord& record) const;
  std::optional<TrialRecord> run_groups(std::size_t cell, const RunTests& run_tests);
  /// Nothing if the group's failure does not stand.
  std::optional<TrialRecord> confirm(std::size_t cell, std::size_t group, TrialRecord alone,
                                     const RunTests& run_tests);
  TrialRecord run_whole(const RunTests& run_tests, IfBusy if_busy);

  const RunState& state_;
  const StatedLimits& stated_;
  Milliseconds time_limit_;
  const Transcript& baseline_;
  SuiteProfile profile_;
  std::atomic<Trust> trust_;
};

}  // namespace reproof
