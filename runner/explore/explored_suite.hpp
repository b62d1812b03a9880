#pragma once
// Trials of a fixture with "explore".

#include "runner/schedule/trial_record.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof::explore {

/// In place of one run of the suite. A baseline or a mutant is searched, and any other trial runs once.
/// `record` gets the run that stands for the trial: the finding's, or else the plain one.
void run_explored(const TrialSetup& setup, const TestRun& how, const fs::path& folder, CellLog& log,
                  TrialRecord& record, const std::function<void(const TestRun&, TrialRecord&)>& run_once);

/// A cell's trial, and the run of its schedule with no mutant. `how` has `is_kill` and the `follow_up`.
TrialRecord run_explored_cell(TestRun how, const RunTests& with_mutant, const RunTests& without);

}  // namespace reproof::explore
