#pragma once

#include "reports/progress.hpp"
#include "reports/result.hpp"
#include "runner/execution/trial_runner.hpp"

namespace reproof {

enum class BuildState { Cold, Built };

/// As one step, runs the suite `repeat` times, and finds which network it needs. Nothing if the run was
/// stopped first. Throws if the fixture does not fit a green suite, as with a stale completion marker.
std::optional<MeasuredBaseline> measure_baseline(const TrialRunner& runner, const Suite& suite,
                                                 unsigned repeat, Progress& progress,
                                                 BuildState build = BuildState::Cold);

/// For a warm-up that has a mutant or another revision's files, and whose writes outside the project are
/// real. The unchanged suite runs first, so that the workspace knows every folder that it must cover.
void observe_builds(const TrialRunner& runner, const Suite& suite, Progress& progress);

}  // namespace reproof
