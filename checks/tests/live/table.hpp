#pragma once
// Grades mutants under a real test framework, through the built program.

#include <string>
#include <vector>

#include "testing/sample_project.hpp"

namespace reproof::testing {

struct Row {
  std::string find;
  std::string replace;
  std::string label;
  /// As `Outcome::grades` gives it.
  std::string grade;
  /// A part of what the report says of it.
  std::string why;
};

using Rows = std::vector<Row>;

/// Each row edits `target`.
void check_rows(const Files& files, const std::string& target, const std::string& command, const Rows& rows,
                const std::string& build = "");

/// Where scripts/setup puts the frameworks that it takes from conda-forge.
fs::path frameworks_prefix();

/// The same for those from npm.
fs::path framework_modules();
/// The folder of the `vitest` program of its next major version.
fs::path newest_vitest_folder();

/// If the file is missing, the test is skipped.
bool have_file(const fs::path& file);

}  // namespace reproof::testing
