#pragma once

#include <sys/stat.h>

#include <functional>
#include <limits>

#include "project/source_file.hpp"

namespace reproof {

using FileVisitor = std::function<void(const fs::path& path, const struct stat& status)>;

struct WalkOptions {
  /// Whether to go into a folder that has been visited. By default, into all.
  std::function<bool(const fs::path&)> enters;
  /// Called, with errno set, for a folder that cannot be listed.
  std::function<void(const fs::path&)> on_unreadable;
  std::size_t most_entries = std::numeric_limits<std::size_t>::max();
};

/// Visits the entries below `folder`, without following links or entering `.git` and `.reproof`.
void walk_tree(const fs::path& folder, const FileVisitor& visit, WalkOptions options = {});

/// True for the file that this process's stdout or stderr is redirected to.
bool is_own_output(const struct stat& status);

FileTime to_file_time(const timespec& time);

/// A moment that is no later than the ctime of anything changed after this call.
FileTime file_clock_now();

}  // namespace reproof
