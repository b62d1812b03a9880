#pragma once

#include <sys/stat.h>

#include <functional>
#include <limits>

#include "project/source_file.hpp"

namespace reproof {

using FileVisitor = std::function<void(const fs::path& path, const struct stat& status)>;

/// Visits at most `most` entries below `folder`, without following links or entering `.git` and `.reproof`.
void walk_tree(const fs::path& folder, const FileVisitor& visit,
               std::size_t most = std::numeric_limits<std::size_t>::max());

/// True for the file that this process's stdout or stderr is redirected to.
bool is_own_output(const struct stat& status);

FileTime to_file_time(const timespec& time);

/// A moment that is no later than the ctime of anything changed after this call.
FileTime file_clock_now();

}  // namespace reproof
