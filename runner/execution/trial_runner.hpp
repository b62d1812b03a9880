#pragma once

#include <memory>

#include "runner/schedule/trial_record.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

enum class Steps { BuildAndTest, BuildOnly, TestOnly };

/// For the trials that follow a baseline.
inline TrialSetup setup_after(const MeasuredBaseline& baseline, const Suite& suite) {
  return {.suite = suite,
          .host_network = baseline.host_network,
          .rebuild_timeout = baseline.rebuild_timeout,
          .limits = baseline.resource_limits,
          .loads_plugins = has_reported_results(*baseline.transcript)};
}

/// Builds and runs suites in a workspace.
struct TrialRunner {
  const Project& project;
  Workspace& workspace;
  StopTime deadline;
  /// For instrumented code: the switch table that each trial starts with.
  std::string table;
  /// Gets the table as each trial leaves it.
  std::function<void(const std::string&)> on_table = [](const std::string&) {};

  [[nodiscard]] TrialRunner with_table(std::string bytes) const {
    return {project, workspace, deadline, std::move(bytes)};
  }

  TrialRecord run(unsigned worker, const TrialSetup& setup, const StepTimes& limits, CellLog& log,
                  Steps steps = Steps::BuildAndTest, const TestRun& how = {}) const;
};

}  // namespace reproof
