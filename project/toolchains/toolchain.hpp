#pragma once

#include <vector>

#include "commands/authoring/code_mask.hpp"
#include "support/files.hpp"

namespace reproof::authoring {

/// The top-level keys of a new fixture. Its command prints a line for each check.
struct Starter {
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
std::vector<Starter> detect_project(const fs::path& root);

/// For a project of no known kind.
Starter custom_starter();

std::vector<std::string> kind_names();

/// A fixture with no cells. Its "suite" is the project's test files, if they are few.
std::string render_starter(const fs::path& root, const Starter& starter);

}  // namespace reproof::authoring
