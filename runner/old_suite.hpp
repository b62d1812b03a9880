#pragma once
// `run --suite-from`: today's cells against an earlier revision's suite files.

#include "project/tree_lock.hpp"
#include "runner/execution/trial_runner.hpp"

namespace reproof {

struct OldSuite {
  std::string commit;
  /// For `Plan::substitutes`.
  std::vector<FileChange> substitutes;
};

/// Reads the revision's suite files, and fits the fixtures to them: a cell that cannot be graded against them
/// gets a defect, and demands that only today's suite can meet are dropped.
OldSuite take_old_suite(const Project& project, const std::string& revision, std::vector<Fixture>& fixtures,
                        const Notify& notify);

/// Puts the plan's substitutes into the workspace, before any baseline.
void put_in_old_suite(const TrialRunner& runner, const Plan& plan, Progress& progress);

/// Has the report say whose suite ran, and which named checks that suite lacks.
void note_old_suite(Report& report, const std::string& commit);

}  // namespace reproof
