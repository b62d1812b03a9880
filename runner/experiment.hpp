#pragma once

#include "reports/progress.hpp"
#include "runner/plan/run_options.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

/// Measures the baselines, tries each cell, settles what load or chance may have decided, and finishes the
/// workspace. Fills in what the trials showed; the caller adds the revision, the fixtures and the notices.
Report run_experiment(const Project& project, const Plan& plan, Workspace& workspace,
                      const RunOptions& options, Progress& progress);

}  // namespace reproof
