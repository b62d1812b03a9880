#pragma once
// How a command is told which project and which fixtures it works on.

#include "cli/command.hpp"
#include "project/project.hpp"

namespace reproof::cli {

Option cwd_option();

/// The project at `--cwd`.
Project chosen_project(const Arguments& arguments);

/// The `named` fixtures, or else all that the project has. Throws if there are none.
std::vector<fs::path> chosen_fixtures(const Project& project, const std::vector<std::string>& named);

}  // namespace reproof::cli
