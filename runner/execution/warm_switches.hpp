#pragma once

#include "runner/execution/warm_executor.hpp"

namespace reproof {

/// For the switched build of the plan's only suite. It has yet to probe.
std::unique_ptr<WarmExecutor> make_warm_switch_executor(const TrialRunner& runner, const RunState& state);

}  // namespace reproof
