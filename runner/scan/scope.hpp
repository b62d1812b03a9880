#pragma once
// Which files and lines a scan covers. Names are relative to the project's root.

#include <map>
#include <set>

#include "runner/workspace/project.hpp"

namespace reproof {

/// The C and C++ files that git does not ignore, sorted.
std::vector<std::string> c_family_files(const Project& project);

/// The file's or a folder's name marks it as a test, an example, hidden, generated or another project's.
bool is_left_out_by_name(const fs::path& file);

/// Each named file, and below each named folder the project's own code. Throws for a path that does not
/// exist.
std::vector<std::string> files_in_scope(const Project& project, const std::vector<std::string>& paths,
                                        const fs::path& build_dir);

/// The lines of the work tree that differ from where it left a revision. An untracked file counts whole.
class ChangedLines {
 public:
  /// Throws if git does not know `revision`.
  ChangedLines(const Project& project, const std::string& revision);

  [[nodiscard]] bool has(const std::string& file) const { return files_.contains(file); }
  [[nodiscard]] bool touches(const std::string& file, std::size_t first_line, std::size_t last_line) const;

 private:
  /// The first and last line of each run.
  std::map<std::string, std::vector<std::pair<std::size_t, std::size_t>>> files_;
};

}  // namespace reproof
