#pragma once

#include "commands/regress/decision.hpp"
#include "project/project.hpp"
#include "reports/progress.hpp"
#include "runner/grading/timeouts.hpp"
#include "support/stop_signal.hpp"

namespace reproof::regress {

struct DeclaredCheck {
  std::string kind;
  std::string command;
  bool required = true;
};

struct Request {
  /// Revisions as the user wrote them.
  std::string base;
  std::string head;
  /// Shell lines. The first two may be empty.
  std::string setup;
  std::string build;
  std::string command;
  /// A JUnit XML file that `command` writes, or empty.
  std::string results;
  /// Files and folders, relative to the project's root.
  std::vector<std::string> test_files;
  Claim claim;
  std::vector<std::string> explanations;
  std::vector<DeclaredCheck> checks;
  StatedLimits limits;
  StopTime deadline;
};

/// The kinds of the two rows that every result has.
inline constexpr const char* new_test_kind = "new-test";
inline constexpr const char* suite_kind = "suite";

/// Runs head, base with head's tests, and base, each in a checkout of its own. Writes only logs to the
/// project.
Result run_regress(const Project& project, const Request& request, Progress& progress);

}  // namespace reproof::regress
