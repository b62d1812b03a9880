#pragma once
// What a trial has written so far, seen from outside while it runs.

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "support/files.hpp"

namespace reproof {

/// A folder that takes a trial's writes.
struct WrittenFolder {
  fs::path path;
  /// Its name in the trial.
  fs::path seen_as;
  /// The layers whose files it hides.
  std::vector<fs::path> below;
};

struct WrittenFile {
  std::size_t folder = 0;
  unsigned mode = 0;
  bool is_opaque = false;
  /// Of all but a folder: its inode, size and times.
  std::vector<std::int64_t> version;

  bool operator==(const WrittenFile&) const = default;
};

/// By their names in the trial.
using WrittenFiles = std::map<fs::path, WrittenFile>;

/// Leaves out `ignored` and Python's bytecode, neither of which depends on a switch. Nothing if a folder
/// cannot be listed.
std::optional<WrittenFiles> list_written_files(const std::vector<WrittenFolder>& folders,
                                               const std::vector<fs::path>& ignored);

/// What the trial must remove to see the files of `before` again. Nothing if that would not be enough.
std::optional<std::vector<fs::path>> files_to_remove(const std::vector<WrittenFolder>& folders,
                                                     const WrittenFiles& before, const WrittenFiles& now);

}  // namespace reproof
