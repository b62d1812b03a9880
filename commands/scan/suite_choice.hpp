#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/scan/scan.hpp"

namespace reproof {

/// Which files a scan mutates, and the lines that all its cells share.
struct SuiteChoice {
  /// It has no cells.
  Fixture fixture;
  std::string build;
  std::string command;
  std::optional<fs::path> compile_database;
  std::vector<std::string> files;
  /// Those in scope, of a language for which no tests were found.
  std::vector<std::string> untested;
  std::vector<std::string> notices;
};

/// A project of several languages gets one command, which runs the tests of each. Throws if there are none.
SuiteChoice choose_suite(const Project& project, const ScanOptions& options);

}  // namespace reproof
