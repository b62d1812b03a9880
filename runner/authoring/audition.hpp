#pragma once
// Runs cells that are in no fixture yet.

#include "runner/authoring/anchor.hpp"
#include "runner/run.hpp"

namespace reproof::authoring {

struct Stage {
  const Project& project;
  fs::path fixture;
  RunOptions options;
  Progress& progress;
};

/// Grades `cells` with the fixture's settings. One without `expect_red` is WRONG-RED if any check fails. Ends
/// the process if a signal stopped the run.
Report audition(const Stage& stage, std::vector<NewCell> cells);

/// What could be the `expectRed` of a cell of `report`: the names of its red checks, earliest first.
std::vector<std::string> red_names(const Report& report, const CellResult& cell);

/// Why a cell of `report` is no proof, and what to try, as lines for the user.
std::string explain_failure(const Project& project, const Report& report, const CellResult& cell);

}  // namespace reproof::authoring
