#pragma once

#include <map>
#include <set>

#include "commands/scan/exclusions.hpp"
#include "runner/run.hpp"

namespace reproof {

/// Their ids, by file.
using UnkilledMutants = std::map<std::string, std::set<std::string>>;

struct ScanOptions {
  RunOptions run;
  /// Files and folders, from the project's root. Empty: the project.
  std::vector<std::string> paths;
  Exclusions exclusions;
  std::optional<std::string> build_dir;
  std::optional<std::string> build;
  std::optional<std::string> command;
  /// As `--operators` takes them.
  std::string operators = "guards";
  std::optional<std::string> since;
  std::optional<UnkilledMutants> unkilled;
  std::optional<long long> sample;
  long long seed = 0;
  bool only_list = false;
  std::optional<double> min_score;
  bool rates_tests = false;
  bool emits_fixture = false;
  bool accepts = false;
  /// For the findings that it accepts.
  std::string reason;
};

struct Scan {
  Report report;
  /// The settings that the mutants were graded under. It has no cells.
  Fixture settings;
  fs::path root;
  /// A compile command turns warnings into errors.
  bool has_fatal_warnings = false;
};

/// Generates a fixture from the project's code, and runs it as a written one is run.
Scan scan_project(const Project& project, const ScanOptions& options, Progress& progress);

}  // namespace reproof
