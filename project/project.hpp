#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/process.hpp"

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

/// Git with no hooks, no file system monitor and no optional writes.
Command git_command(const fs::path& folder, const std::vector<std::string>& arguments);

/// The output of a git command in the project. Nothing without git, or if the command fails.
std::optional<std::string> git_output(const Project& project, const std::vector<std::string>& arguments);

struct UncommittedFile {
  /// From the top of the work tree.
  std::string name;
  bool is_tracked = false;
};

enum class Untracked { Listed, LeftOut };

/// Nothing without git.
std::optional<std::vector<UncommittedFile>> uncommitted_work(const Project& project, Untracked untracked);

struct Revision {
  std::optional<std::string> commit;
  /// A digest of uncommitted changes, untracked files included. Nothing for a clean tree.
  std::optional<std::string> uncommitted;
};

Revision read_revision(const Project& project);

}  // namespace reproof
