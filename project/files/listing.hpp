#pragma once

#include <functional>
#include <vector>

#include "support/files.hpp"

namespace reproof {

enum class OnUnreadable { Refuse, Skip };

/// The files below `root`, or the `wanted` ones, relative to it and sorted. It does not enter folders that
/// git ignores, links, `node_modules` or other checkouts.
std::vector<fs::path> discover_files(const fs::path& root,
                                     const std::function<bool(const fs::path&)>& wanted = {},
                                     OnUnreadable on_unreadable = OnUnreadable::Skip);

/// Whether `discover_fixtures` takes a file of this name, from the project's root, for a fixture.
bool is_fixture_path(const std::string& file);

}  // namespace reproof
