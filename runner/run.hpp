#pragma once

#include <functional>

#include "reports/progress.hpp"
#include "reports/result.hpp"
#include "runner/plan.hpp"
#include "runner/process/stop.hpp"
#include "runner/workspace/project.hpp"

namespace reproof {

enum class Isolation { Auto, Overlay, InPlace };

/// How generated mutants come to run.
enum class Strategy { Schemata, Rebuild };

struct RunOptions {
  PlanOptions plan;
  Isolation isolation = Isolation::Auto;
  unsigned jobs = 1;
  unsigned repeat = 1;
  StopTime deadline;
  /// When to give up rebuilding from restored files, and leave that to the next command.
  StopTime restore_deadline;
  Strategy strategy = Strategy::Rebuild;
  /// Whether a probe may show if the suite runs the code of a cell that passed.
  bool probe = true;
  /// Reuse what an earlier run of these cells saved, if nothing has changed since.
  bool resume = false;
  /// Each switched mutant gets the whole command, to its end.
  bool whole_suite = false;
  /// Told the name of each phase of a scan as it begins.
  std::function<void(const std::string&)> begin_phase = [](const std::string&) {};
};

/// The cells as NOT-RUN, with nothing built.
Report list_fixtures(const Project& project, const std::function<std::vector<Fixture>()>& load,
                     const RunOptions& options, Progress& progress);

/// Locks the tree, recovers from a dead run, and only then calls `load`, since a fixture may itself be a
/// target. Grades the cells, and leaves the tree as it was.
Report run_fixtures(const Project& project, const std::function<std::vector<Fixture>()>& load,
                    const RunOptions& options, Progress& progress);

}  // namespace reproof
