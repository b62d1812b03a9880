#pragma once

#include <string_view>

#include "support/files.hpp"
#include "support/stop_signal.hpp"

namespace reproof {

using FileTime = WallClock::time_point;

/// Replaces the content but keeps the inode, and with it the owner, mode, links and attributes.
void overwrite_source(const fs::path& file, std::string_view bytes, FileTime mtime, Durability durability);

FileTime mtime_of(const fs::path& file);
void set_mtime(const fs::path& file, FileTime mtime);

/// True if `bytes` is one of the two versions, or what an interrupted `overwrite_source` from either to the
/// other can leave.
bool is_made_of(std::string_view bytes, std::string_view one, std::string_view other);

}  // namespace reproof
