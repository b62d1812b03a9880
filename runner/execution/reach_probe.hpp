#pragma once

#include "runner/execution/trial_runner.hpp"
#include "runner/schedule/run_state.hpp"

namespace reproof {

/// Finds out whether the suite runs the code of each cell that passed and that no probe has seen yet. It
/// takes one more build for each suite. Where a probe cannot be made, the cell stays as it is.
void probe_reach(const TrialRunner& runner, RunState& state, unsigned jobs, Progress& progress);

}  // namespace reproof
