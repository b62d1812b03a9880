#pragma once
// Which files a scan covers. Names are relative to the project's root.

#include <vector>

#include "commands/scan/exclusions.hpp"
#include "project/project.hpp"

namespace reproof {

/// Each named file, and below each named folder the project's own code, less what is excluded. Throws for a
/// path that does not exist.
std::vector<std::string> files_in_scope(const Project& project, const std::vector<std::string>& paths,
                                        const Exclusions& exclusions, const fs::path& build_dir);

}  // namespace reproof
