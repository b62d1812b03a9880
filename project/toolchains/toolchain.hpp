#pragma once

#include <vector>

#include "commands/authoring/code_mask.hpp"
#include "support/files.hpp"

namespace reproof::authoring {

/// The top-level keys of a new fixture. Its command prints a line for each check.
struct Toolchain {
  std::string kind;
  std::vector<Language> languages;
  std::string setup;
  std::string build;
  std::string command;
  std::string progress_pattern;
  /// What the build writes outside the project is keyed by content, so a mutant's output does no harm there.
  bool has_no_outputs = false;
};

/// For each kind of project that `root` is, the most likely first.
std::vector<Toolchain> detect_toolchains(const fs::path& root);

/// For a project of no known kind.
Toolchain custom_toolchain();

std::vector<std::string> toolchain_names();

/// A fixture with no cells. Its "suite" is the project's test files, if they are few.
std::string render_first_fixture(const fs::path& root, const Toolchain& toolchain);

}  // namespace reproof::authoring
