#pragma once

// The state of the work tree, as git tells it.

#include "project/git/command.hpp"

namespace reproof {

struct UncommittedFile {
  /// From the top of the work tree.
  std::string name;
  bool is_tracked = false;
};

enum class Untracked { Listed, ListedOutsideSubmodules, LeftOut };

/// Nothing without git.
std::optional<std::vector<UncommittedFile>> uncommitted_work(const Project& project, Untracked untracked);

/// The outermost files and folders that git ignores, from the project's root. A folder ends with a slash.
std::vector<std::string> ignored_entries(const Project& project);

std::optional<std::string> head_commit(const Project& project);

struct Revision {
  std::optional<std::string> commit;
  /// A digest of uncommitted changes, untracked files included. Nothing for a clean tree.
  std::optional<std::string> uncommitted;
};

Revision read_revision(const Project& project);

}  // namespace reproof
