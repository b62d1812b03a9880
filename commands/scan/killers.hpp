#pragma once
// What a scan does with the names of the tests that killed its mutants.

#include "project/project.hpp"
#include "reports/progress.hpp"
#include "reports/result.hpp"
#include "runner/plan/killer_log.hpp"

namespace reproof {

/// Takes them from `.reproof/`. A file that is missing or damaged gives none.
void recall_hints(const Project& project, KillerLog& log);

/// Keeps this scan's killers for the next, and the hints for the mutants that did not run.
void keep_hints(const Project& project, const KillerLog& log, const Report& report);

/// Gives the report its tests and each kill its killers: those that the log has, or else its red checks.
void add_killing_tests(Report& report, const KillerLog& log, Progress& progress);

}  // namespace reproof
