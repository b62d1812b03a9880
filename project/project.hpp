#pragma once

#include <optional>
#include <string>

#include "support/files.hpp"

namespace reproof {

/// Where a run happens. All paths are absolute, with links resolved.
struct Project {
  fs::path root;
  /// The top of the git work tree that holds `root`; without git, `root`.
  fs::path top;
  std::optional<fs::path> git_dir;

  /// For logs and reports.
  [[nodiscard]] fs::path results_dir() const { return root / ".reproof"; }
  /// For the journal. The git directory outlives a suite that cleans the tree.
  [[nodiscard]] fs::path state_dir() const { return git_dir ? *git_dir / "reproof" : results_dir(); }
};

Project open_project(const fs::path& folder);

/// Creates a folder that git ignores.
void make_ignored_dir(const fs::path& folder);

}  // namespace reproof
