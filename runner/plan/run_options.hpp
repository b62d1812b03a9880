#pragma once

#include <functional>

#include "runner/plan/killer_log.hpp"
#include "runner/plan/plan.hpp"
#include "support/stop_signal.hpp"

namespace reproof {

enum class Isolation { Auto, Overlay, Copy, InPlace };

struct RunOptions {
  PlanOptions plan;
  Isolation isolation = Isolation::Auto;
  unsigned jobs = 1;
  unsigned repeat = 1;
  StopTime deadline;
  /// When to give up rebuilding from restored files, and leave that to the next command.
  StopTime restore_deadline;
  /// What a scan asks of its mutants.
  Activation activation = Activation::Rebuild;
  /// Whether a probe may show if the suite runs the code of a cell that passed.
  bool probe = true;
  /// Reuse what an earlier run of these cells saved, if nothing has changed since.
  bool resume = false;
  /// Each switched mutant gets the whole command, to its end.
  bool whole_suite = false;
  /// Outlives the run. Null outside a scan.
  KillerLog* killers = nullptr;
  /// Told the name of each phase of a scan as it begins.
  std::function<void(const std::string&)> begin_phase = [](const std::string&) {};
  /// Told each folder outside the project in which a baseline was seen to build.
  std::function<void(const fs::path&)> note_outside_build = [](const fs::path&) {};
};

}  // namespace reproof
