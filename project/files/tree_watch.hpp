#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "project/project.hpp"
#include "project/source_file.hpp"

namespace reproof {

/// A log, a job's output or an editor's file, by its path from the project's root.
bool is_scratch_file(const fs::path& file);

/// Notices edits to the real tree, which show through an overlay. It watches `essential` files, and all
/// others that git does not ignore, except logs, editors' scratch files and files that were empty at the
/// start. Of ignored files outside hidden folders, it notices only removal.
class TreeWatch {
 public:
  TreeWatch(Project project, std::vector<std::string> essential);

  /// The files added, changed or removed since construction.
  [[nodiscard]] std::vector<std::string> moved_files() const;

 private:
  struct State {
    std::uintmax_t size = 0;
    FileTime changed;
    bool operator==(const State&) const = default;
  };

  [[nodiscard]] std::map<std::string, State> snapshot() const;

  Project project_;
  std::vector<std::string> essential_;
  std::map<std::string, State> start_;
  std::vector<std::string> ignored_;
};

}  // namespace reproof
