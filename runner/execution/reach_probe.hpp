#pragma once

#include "mutator/generate/language.hpp"
#include "runner/execution/trial_runner.hpp"
#include "runner/schedule/run_state.hpp"

namespace reproof {

/// The probes for those of the cells that are written. `note_fault` is told why a language could place none.
scan::Probes probe_edits(const Project& project, const Plan& plan, const std::vector<std::size_t>& cells,
                         unsigned jobs, const std::function<void(const std::string&)>& note_fault);

/// Finds out whether the suite runs the code of each cell that passed and that no probe has seen yet. It
/// takes one more build for each suite. Where a probe cannot be made, the cell stays as it is.
void probe_reach(const TrialRunner& runner, RunState& state, unsigned jobs, Progress& progress);

}  // namespace reproof
