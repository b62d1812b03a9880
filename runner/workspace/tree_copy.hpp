// Stand-ins for the real tree. Each lies at the real path below a folder of its own, `mirror`, whose other
// entries are links to the real ones, so that a relative path which leaves the tree still leads somewhere.
#pragma once

#include <set>
#include <vector>

#include "support/files.hpp"

namespace reproof {

inline fs::path path_in(const fs::path& mirror, const fs::path& real) {
  return mirror / real.relative_path();
}

/// Copies `top` with its dates. Installed packages and git's objects are borrowed by links instead, so that
/// their number costs nothing. Returns the real folders that it borrowed.
std::vector<fs::path> copy_tree(const fs::path& mirror, const fs::path& top);

/// All is links, but for the folders above `paths`, and those of `paths` that exist, which are copies.
void mirror_paths(const fs::path& mirror, const std::set<fs::path>& paths);

}  // namespace reproof
