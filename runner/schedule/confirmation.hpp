#pragma once

#include "runner/schedule/run_state.hpp"

namespace reproof {

/// The cell's check went red in `first`. Runs it again on the same build, with as few other tests as it can,
/// and returns the trials that show what it did. None if the first run left the suite unable to reach it.
std::vector<Trial> rerun_red_check(const RunState& state, std::size_t cell, const Trial& first,
                                   const RunTests& run_again);

}  // namespace reproof
