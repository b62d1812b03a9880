#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/project.hpp"
#include "support/process.hpp"

namespace reproof {

/// Git with no hooks, no file system monitor and no optional writes.
Command git_command(const fs::path& folder, const std::vector<std::string>& arguments);

/// Throws what git says if it fails.
std::string checked_output(const Command& git);

/// The output of a git command in the project. Nothing without git, or if the command fails.
std::optional<std::string> git_output(const Project& project, const std::vector<std::string>& arguments);

/// The entries of what a command prints under `-z`.
std::vector<std::string> git_entries(std::string_view output);

}  // namespace reproof
