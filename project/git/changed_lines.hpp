#pragma once

#include <functional>

#include "project/git/repository.hpp"

namespace reproof {

/// The lines of the work tree that differ from where it left a revision. An untracked file counts whole, and
/// so does a submodule that is new or lacks the commit that it had then.
class ChangedLines {
 public:
  /// Looks only at the files that `is_wanted`. `flag` is how the user gave `revision`.
  ChangedLines(const Repository& repository, const std::string& revision, const std::string& flag,
               const std::function<bool(const std::string&)>& is_wanted);

  [[nodiscard]] bool has(const std::string& file) const { return files_.contains(file); }
  [[nodiscard]] bool touches(const std::string& file, std::size_t first_line, std::size_t last_line) const;

 private:
  /// `base` is a commit or a tree. `folder` leads to the repository's root, and is empty or ends in a slash.
  void add(const Repository& repository, const std::string& base, const std::string& folder,
           const std::function<bool(const std::string&)>& is_wanted);

  /// The first and last line of each run.
  std::map<std::string, std::vector<std::pair<std::size_t, std::size_t>>> files_;
};

}  // namespace reproof
