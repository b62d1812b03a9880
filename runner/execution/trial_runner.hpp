#pragma once

#include <memory>

#include "runner/grading/grade.hpp"
#include "runner/grading/wire_evidence.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

/// What one build and run left, before it is read for any cell.
struct TrialRecord {
  JobEnding build;
  JobEnding suite;
  /// Of empty output if the suite did not run.
  std::shared_ptr<const Transcript> transcript;
  /// Why the fixture's `junit` file could not be read. Empty if it could, or there is none.
  std::string junit_fault;
  std::optional<std::string> restore_failure;
  WireSample wire;
  Timeline timeline;
  /// The switch table as the trial left it. Empty if there was none.
  std::string table;

  /// The suite did not end by itself, and the transcript ends where it was stopped.
  bool is_cut = false;

  [[nodiscard]] bool cancelled() const { return Trial{build, suite}.cancelled(); }
  [[nodiscard]] bool green() const { return build.success() && suite.success(); }
  /// "the build failed (exit 2)". Empty if green.
  [[nodiscard]] std::string failure() const;
};

enum class Steps { BuildAndTest, BuildOnly, TestOnly };

/// How a trial departs from a plain run of its suite's command.
struct TestRun {
  /// Runs in the command's place.
  std::string line;
  /// 0: no limit.
  Milliseconds cpu_limit{0};
  /// A baseline. The run is stopped at the first failed check that this lacks.
  const Transcript* stop_at_failure_beyond = nullptr;
  /// Also gets the output.
  OutputSink tap;
};

/// It lies in the project, so that each overlay has its own under the one name.
inline fs::path switch_table_path(const Project& project) { return project.results_dir() / "switch"; }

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
