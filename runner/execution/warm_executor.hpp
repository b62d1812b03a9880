#pragma once

#include <memory>

#include "runner/execution/trial_runner.hpp"
#include "runner/schedule/executor.hpp"
#include "runner/schedule/run_state.hpp"

namespace reproof {

/// Whether the plan's only suite, which has its switched baseline, is one that has warm processes.
bool can_keep_warm(const TrialRunner& runner, const RunState& state);

/// Runs the switched mutants of the plan's only suite in warm processes, and asks `whole` wherever those
/// leave a doubt. Gives `whole` back if the suite cannot run in one. It reorders the suite's cells.
std::unique_ptr<Executor> with_warm_processes(std::unique_ptr<Executor> whole, const TrialRunner& runner,
                                              RunState& state, Progress& progress);

}  // namespace reproof
