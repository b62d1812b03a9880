#pragma once

#include <functional>

#include "project/project.hpp"
#include "reports/progress.hpp"
#include "reports/result.hpp"
#include "runner/plan/run_options.hpp"

namespace reproof {

/// The cells as NOT-RUN, with nothing built.
Report list_fixtures(const Project& project, const std::function<std::vector<Fixture>()>& load,
                     const RunOptions& options, Progress& progress);

/// Locks the tree, recovers from a dead run, and only then calls `load`, since a fixture may itself be a
/// target. Grades the cells, and leaves the tree as it was.
Report run_fixtures(const Project& project, const std::function<std::vector<Fixture>()>& load,
                    const RunOptions& options, Progress& progress);

}  // namespace reproof
