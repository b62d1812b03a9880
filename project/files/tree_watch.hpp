#pragma once

#include "project/files/snapshot.hpp"

namespace reproof {

/// Notices edits to the real tree, which show through an overlay. It watches `essential` files, and all
/// others that git does not ignore, except logs, editors' scratch files and files that were empty at the
/// start. Of ignored files outside hidden folders, it notices only removal.
class TreeWatch {
 public:
  TreeWatch(Project project, std::vector<std::string> essential);

  /// The files added, changed or removed since construction.
  [[nodiscard]] std::vector<std::string> moved_files() const;

 private:
  [[nodiscard]] FileStamps snapshot() const;

  Project project_;
  std::vector<std::string> essential_;
  FileStamps start_;
  std::vector<fs::path> ignored_;
};

}  // namespace reproof
