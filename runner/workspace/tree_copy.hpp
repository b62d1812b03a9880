// Stand-ins for the real tree. Each lies at the real path below a folder of its own, `mirror`, whose other
// entries are links to the real ones, so that a relative path which leaves the tree still leads somewhere.
#pragma once

#include <vector>

#include "project/git/relocation.hpp"
#include "support/files.hpp"

namespace reproof {

inline fs::path path_in(const fs::path& mirror, const fs::path& real) {
  return mirror / real.relative_path();
}

/// Copies `folders`, none of which lies in another, with their dates. Installed packages and git's objects
/// are borrowed by links instead, so that their number costs nothing. Returns the real folders that it
/// borrowed.
std::vector<fs::path> copy_trees(const fs::path& mirror, const std::vector<fs::path>& folders);

/// CTest's files in the copies of `folders` name the real tree, where it would write its logs and start the
/// tests.
void lead_ctest_to_copy(const fs::path& mirror, const std::vector<fs::path>& folders,
                        const Relocation& relocation);

}  // namespace reproof
