#pragma once
// Runs cells that are in no fixture yet.

#include "commands/authoring/anchor.hpp"
#include "runner/run.hpp"

namespace reproof::authoring {

struct CellTrials {
  const Project& project;
  fs::path fixture;
  RunOptions options;
  Progress& progress;
};

/// Grades `cells` with the fixture's settings. One without `expect_red` is WRONG-RED if any check fails. Ends
/// the process if a signal stopped the run.
Report try_candidate_cells(const CellTrials& trials, std::vector<NewCell> cells);

/// What could be the `expectRed` of a cell of `report`: the names of its red checks, earliest first.
std::vector<std::string> red_names(const Project& project, const Report& report, const CellResult& cell);

/// The longest part of a check's name that does not say where the project is, or a home or temporary folder.
std::string portable_label(const Project& project, std::string_view name);

/// How many cells of `report` did not build and what to try, as lines for the user. Empty if all did.
std::string explain_failed_builds(const Project& project, const Report& report);

/// Why a cell of `report` is no proof, and what to try, as lines for the user.
std::string explain_failure(const Project& project, const Report& report, const CellResult& cell);

}  // namespace reproof::authoring
