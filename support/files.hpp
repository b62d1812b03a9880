#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace reproof {

namespace fs = std::filesystem;

/// The file's bytes. Throws an Error that names the file.
std::string read_file(const fs::path& path);

/// Nothing if the file cannot be read.
std::optional<std::string> try_read_file(const fs::path& path);

/// Creates or truncates the file, and any folders above it.
void write_file(const fs::path& path, std::string_view bytes);

enum class Durability { Cached, Synced };

/// Readers see the old file or the new one, whole. With `Synced`, so does the next boot.
void replace_file(const fs::path& path, std::string_view bytes, Durability durability = Durability::Cached);

/// Removes a tree, read-only folders included, without following links. False if something remains.
bool remove_tree(const fs::path& path) noexcept;

/// True if `path` is `folder` or lies below it. Compares names only: resolve links first.
bool is_within(const fs::path& path, const fs::path& folder);

}  // namespace reproof
