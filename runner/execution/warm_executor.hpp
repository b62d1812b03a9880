#pragma once

#include <memory>

#include "runner/execution/trial_runner.hpp"
#include "runner/schedule/executor.hpp"
#include "runner/schedule/run_state.hpp"

namespace reproof {

/// Runs the switched mutants of the plan's only suite in warm processes, and asks `whole` wherever those
/// leave a doubt. Gives `whole` back if the suite cannot run in one.
std::unique_ptr<Executor> with_warm_processes(std::unique_ptr<Executor> whole, const TrialRunner& runner,
                                              const RunState& state, Progress& progress);

}  // namespace reproof
