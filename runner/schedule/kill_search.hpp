#pragma once

#include <atomic>

#include "runner/schedule/test_groups.hpp"
#include "runner/schedule/scheduler.hpp"

namespace reproof {

/// What is known of a suite on schemata, from its runs with no mutant.
struct SuiteProfile {
  Milliseconds duration{0};
  Milliseconds cpu{0};
  std::vector<TestGroup> parts;
  /// A run of the whole command may be stopped at its first failed check.
  bool may_stop_early = false;
};

/// Finds a switched mutant's verdict with as little running as it can. Only the whole command can pass.
class KillSearch {
 public:
  KillSearch(const Trials& trials, std::size_t suite, SuiteProfile profile);

  /// The record of the run that decides. Several threads may call it at once.
  TrialRecord run(unsigned worker, std::size_t cell, CellLog& log);

 private:
  /// Whether a failed check is known to fail the command.
  enum class Trust { NotYet, Earned, Lost };

  std::optional<TrialRecord> run_parts(unsigned worker, std::size_t cell, CellLog& log) const;
  TrialRecord run_whole(unsigned worker, std::size_t cell, CellLog& log);

  const Trials& trials_;
  const StatedLimits& stated_;
  const Transcript& baseline_;
  SuiteProfile profile_;
  std::atomic<Trust> trust_;
};

}  // namespace reproof
