#pragma once
// Which files a scan covers. Names are relative to the project's root.

#include <vector>

#include "commands/scan/exclusions.hpp"
#include "project/project.hpp"

namespace reproof {

struct Scope {
  std::vector<std::string> files;
  /// The files and folders that were taken for something else than the product, but for plain tests.
  std::vector<std::string> left_out;
  std::vector<std::string> unused_exclusions;
};

/// Each named file, and below each named folder the project's own code, less what is excluded. Throws for a
/// path that does not exist.
Scope scope_of(const Project& project, const std::vector<std::string>& paths, const Exclusions& exclusions,
               const fs::path& build_dir);

}  // namespace reproof
