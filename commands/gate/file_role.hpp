#pragma once

#include <filesystem>
#include <string_view>

namespace reproof {

/// How a file can come to bear on a suite.
enum class FileRole {
  /// Prose, a picture, or a setting of git, an editor or a code host. It matters only to a test that reads
  /// it.
  Inert,
  /// It matters to a test that loads it.
  Code,
  /// A runner may find it with no mention of it anywhere. Its folder's helpers and data count too.
  Test,
  /// A tool may read it unasked. Whatever is of no known kind is one.
  Setting,
};

FileRole role_by_name(const std::filesystem::path& file);

/// For code whose name does not tell.
bool holds_tests(const std::filesystem::path& file, std::string_view text);

}  // namespace reproof
