#pragma once

#include "runner/execution/executors.hpp"
#include "runner/plan/run_options.hpp"

namespace reproof {

/// The quickest first.
using Executors = std::vector<std::unique_ptr<Executor>>;

/// Builds once with each switched mutant in, and probes. What the probes settle is entered in the state, and
/// the executors run the rest. None if no cell can be graded this way; any that cannot is left waiting.
Executors build_switched(const TrialRunner& runner, RunState& state, const RunOptions& options,
                         Progress& progress);

}  // namespace reproof
