#pragma once

#include "reports/result.hpp"
#include "runner/execution/trial_runner.hpp"
#include "project/tree_lock.hpp"

namespace reproof {

/// A suite's run with no mutant, and what follows from it for the suite's cells.
struct MeasuredBaseline {
  BaselineResult result;
  std::shared_ptr<const Transcript> transcript;
  /// The wire tallies of each green unmutated run so far.
  std::vector<WireSample> wire;
  StepTimes limits;
  Milliseconds rebuild_timeout{0};
  bool host_network = false;
  /// It was measured on schemata, so its cells need no build.
  bool is_switched = false;

  [[nodiscard]] TrialSetup setup(const Suite& suite) const {
    return {.suite = suite, .host_network = host_network, .rebuild_timeout = rebuild_timeout};
  }
};

enum class BuildState { Cold, Built };

/// Runs the suite `repeat` times, and finds which network it needs. Nothing if the run was stopped first.
/// Throws if the fixture does not fit a green suite, as with a stale completion marker.
std::optional<MeasuredBaseline> measure_baseline(const TrialRunner& runner, const Suite& suite,
                                                 unsigned repeat, const Notify& notify,
                                                 BuildState warmth = BuildState::Cold);

}  // namespace reproof
