#pragma once

// The files of a project. Names are relative to its root, and sorted.

#include <functional>
#include <string>
#include <vector>

#include "project/project.hpp"

namespace reproof {

enum class NestedCheckouts { Entered, LeftOut };

/// The files and links that git does not ignore. Without git, or in a folder that it ignores, all of them.
std::vector<std::string> list_files(const Project& project, NestedCheckouts nested);

/// The wanted ones among those, with submodules and without links.
std::vector<std::string> list_regular_files(const Project& project,
                                            const std::function<bool(const fs::path&)>& is_wanted);

/// Where to look for something by its name: all files, ignored ones too, but for those in an ignored folder,
/// `node_modules` or another checkout. `on_unreadable` is that of `WalkOptions`.
std::vector<fs::path> discover_files(const fs::path& root,
                                     const std::function<bool(const fs::path&)>& is_wanted = {},
                                     const std::function<void(const fs::path&)>& on_unreadable = {});

}  // namespace reproof
