#pragma once
// One build for many written cells, each behind a switch. It settles only their kills. Any other cell goes on
// to a build of its own, so that a check which reads the source, or a probe, meets what it always did.

#include "runner/execution/trial_runner.hpp"
#include "runner/plan/run_options.hpp"
#include "runner/schedule/executor.hpp"
#include "runner/schedule/run_state.hpp"

namespace reproof {

/// Builds those of the suite's waiting cells that fit, gives them to `try_cells`, and takes the switches out
/// of the tree again if another trial is to come. It does nothing if too few fit.
void try_in_shared_build(const TrialRunner& runner, RunState& state, std::size_t suite,
                         const RunOptions& options, Progress& progress,
                         const std::function<void(Executor&)>& try_cells);

}  // namespace reproof
