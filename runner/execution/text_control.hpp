#pragma once

#include "runner/execution/trial_runner.hpp"
#include "runner/schedule/run_state.hpp"

namespace reproof {

/// A generated mutant with a build of its own also changes the source's text. If any such mutant was killed,
/// one more build and run with only the text changed finds the checks that mind that alone.
void run_text_control(const TrialRunner& runner, RunState& state, Progress& progress);

}  // namespace reproof
