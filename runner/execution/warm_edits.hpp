#pragma once

#include <memory>

#include "runner/execution/trial_runner.hpp"
#include "runner/plan/run_options.hpp"
#include "runner/schedule/executor.hpp"
#include "runner/schedule/run_state.hpp"

namespace reproof {

/// Writes each of the suite's written cells into the tree of a warm process, and settles those that are
/// clearly killed or clearly pass. What its probe shows of their reach is entered in the state. Null if the
/// suite cannot run that way.
std::unique_ptr<Executor> keep_warm_for_edits(const TrialRunner& runner, RunState& state, std::size_t suite,
                                              const RunOptions& options, Progress& progress);

}  // namespace reproof
