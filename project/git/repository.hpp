#pragma once
// Reads a project's history. Nothing here writes to its work tree, index or refs, or runs its hooks.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "project/git/status.hpp"
#include "support/commit_id.hpp"

namespace reproof {

/// File names are relative to the project's root, which may be a subfolder of the repository: a file outside
/// it starts with `../`. A `commit` is a full id. Every failure is an Error that says what to do.
class Repository {
 public:
  /// Drops GIT_DIR, GIT_INDEX_FILE and their like from this process's environment. A hook sets them, and they
  /// would lead any git command in a checkout, a suite's too, back to the user's repository.
  explicit Repository(Project project);

  [[nodiscard]] const Project& project() const { return project_; }

  /// The commit that `revision` names. `flag` is how the user gave it, such as "--base".
  [[nodiscard]] std::string resolve(const std::string& revision, const std::string& flag) const;

  /// Where `head` left `base`. Both may be any revision that `resolve` accepts.
  [[nodiscard]] std::string merge_base(const std::string& base, const std::string& head) const;

  /// What differs between two commits, with deletions and both sides of a rename. A submodule is one name.
  /// From the merge base, this is the three-dot diff.
  [[nodiscard]] std::set<std::string> changed_files(const std::string& from, const std::string& to) const;

  /// What differs from HEAD in the index or the work tree, and the untracked files. True for a tracked one.
  [[nodiscard]] std::map<std::string, bool> uncommitted_files() const;

  /// The bytes of those of `files` that are files in `commit`. Follows links, and enters submodules.
  [[nodiscard]] std::map<std::string, std::string> read_files(const std::string& commit,
                                                              const std::vector<std::string>& files) const;

  /// The output of any git command in the project's root.
  [[nodiscard]] std::string git(const std::vector<std::string>& arguments) const;

 private:
  /// `name` is relative to the repository's top.
  [[nodiscard]] std::string from_root(std::string_view name) const;

  Project project_;
};

}  // namespace reproof
