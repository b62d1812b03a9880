// Stand-ins for the real tree. Each lies at the real path below a folder of its own, `mirror`, whose other
// entries are links to the real ones, so that a relative path which leaves the tree still leads somewhere.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace reproof {

inline fs::path path_in(const fs::path& mirror, const fs::path& real) {
  return mirror / real.relative_path();
}

/// Copies `folders`, none of which lies in another, with their dates. Installed packages and git's objects
/// are borrowed by links instead, so that their number costs nothing. Returns the real folders that it
/// borrowed.
std::vector<fs::path> copy_trees(const fs::path& mirror, const std::vector<fs::path>& folders);

}  // namespace reproof
