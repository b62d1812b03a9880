#pragma once

#include <vector>

#include "project/file_kinds.hpp"
#include "support/files.hpp"

namespace reproof {

/// How to set up, build and test one kind of project. Its command prints a line for each check.
struct Toolchain {
  std::string kind;
  std::vector<SourceLanguage> languages;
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

}  // namespace reproof
