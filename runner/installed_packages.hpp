#pragma once
// A checkout holds no `node_modules` and no virtual environment, and installing them is slow or needs a
// network.

#include <string_view>

#include "project/project.hpp"

namespace reproof {

/// Whether the line does nothing but install a node project's packages.
bool only_installs_packages(std::string_view line);

/// Gives `checkout` its own copy of each such folder of the user's that it lacks, if the two ask for the same
/// packages. Editable installs and workspace links in a copy lead to the checkout's code. Returns whether
/// that leaves nothing for `npm install` to do.
bool copy_installed_packages(const Project& user, const Project& checkout);

}  // namespace reproof
