#pragma once

#include "runner/execution/executors.hpp"
#include "runner/plan/run_options.hpp"

namespace reproof {

/// Builds once with each switched mutant in, and probes. What the probes settle is entered in the state, and
/// the executor runs the rest. Null if no cell can be graded this way; any that cannot is left waiting.
std::unique_ptr<Executor> build_switched(const TrialRunner& runner, RunState& state,
                                         const RunOptions& options, Progress& progress);

}  // namespace reproof
