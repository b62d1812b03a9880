#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "project/files/snapshot.hpp"

namespace reproof {

/// Notices edits to the real tree during a run. It watches `essential` files, the tracked files of the whole
/// work tree, and all others that git does not ignore, except logs, editors' scratch files and files that
/// were empty at the start.
class TreeWatch {
 public:
  enum class Scope {
    /// New files too, and the removal of an ignored file outside hidden folders.
    AllChanges,
    /// For a tree that the suite writes to.
    ExistingFiles,
  };

  TreeWatch(Project project, std::vector<std::string> essential, Scope scope);

  /// The files added, changed or removed since construction.
  [[nodiscard]] std::vector<std::string> moved_files() const;

  // For a run that changes the tree itself: `check` comes before its change, and `accept` after.
  void check(const fs::path& file);
  void accept(const fs::path& file);
  /// Accepts a new mode or owner, and no new content.
  void accept_mode(const fs::path& file);
  void check_all();
  void accept_all();
  /// Takes the files that have changed for the suite's own, and watches them no more.
  void excuse_changes(bool tracked_too);
  /// From now on, nothing counts.
  void stop();

 private:
  [[nodiscard]] FileStamps snapshot() const;
  [[nodiscard]] std::vector<std::string> changed_now() const;
  /// The watched names that lead to the same file.
  [[nodiscard]] std::vector<std::string> names_of(const fs::path& file) const;

  Project project_;
  Scope scope_;
  /// Tracked or essential.
  std::set<std::string> inputs_;
  FileStamps start_;
  std::multimap<std::pair<dev_t, ino_t>, std::string> names_by_inode_;
  std::vector<fs::path> ignored_;
  std::set<std::string> moved_;
};

}  // namespace reproof
