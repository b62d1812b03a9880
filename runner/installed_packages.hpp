#pragma once
// A checkout holds no `node_modules` and no virtual environment, and installing them is slow or needs a
// network.

#include <string_view>

#include "project/project.hpp"

namespace reproof {

/// Whether the line does nothing but install a node project's packages.
bool only_installs_packages(std::string_view line);

struct CopiedPackages {
  /// Nothing is left for `npm install` to do.
  bool needs_no_install = false;
  /// Why the checkout still lacks a folder that the user has. Empty if it lacks none.
  std::string obstacle;
};

/// Gives `checkout` its own copy of each such folder of the user's that it lacks, if the two ask for the same
/// packages. Editable installs and workspace links in a copy lead to the checkout's code.
CopiedPackages copy_installed_packages(const Project& user, const Project& checkout);

}  // namespace reproof
