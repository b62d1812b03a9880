#pragma once

#include "runner/schedule/scheduler.hpp"

namespace reproof {

/// Finds out whether the suite runs the C or C++ code of each cell that passed with no better evidence. It
/// takes one more build and run for each suite. Where a probe cannot be made, the cell stays as it is.
void probe_reach(Trials& trials);

}  // namespace reproof
