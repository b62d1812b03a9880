#pragma once

#include <memory>

#include "runner/schedule/trial_record.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

enum class Steps { BuildAndTest, BuildOnly, TestOnly };

/// It lies in the project, so that each overlay has its own under the one name.
inline fs::path switch_table_path(const Project& project) { return project.results_dir() / "switch"; }

/// For the trials that follow a baseline.
inline TrialSetup setup_after(const MeasuredBaseline& baseline, const Suite& suite) {
  return {.suite = suite, .host_network = baseline.host_network, .rebuild_timeout = baseline.rebuild_timeout};
}

/// Builds and runs suites in a workspace.
struct TrialRunner {
  const Project& project;
  Workspace& workspace;
  StopTime deadline;
  /// For instrumented code: the switch table that each trial starts with.
  std::string table;

  [[nodiscard]] TrialRunner with_table(std::string bytes) const {
    return {project, workspace, deadline, std::move(bytes)};
  }

  TrialRecord run(unsigned worker, const TrialSetup& setup, const StepTimes& limits, CellLog& log,
                  Steps steps = Steps::BuildAndTest, const TestRun& how = {}) const;
};

}  // namespace reproof
