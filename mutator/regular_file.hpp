#pragma once

#include <filesystem>
#include <string>

namespace reproof {

/// Throws an Error that calls the file `shown` if it is unreadable, longer than `limit` or not a regular
/// file: reading a pipe or a device might never end.
std::string read_regular_file(const std::filesystem::path& path, const std::string& shown, std::size_t limit);

}  // namespace reproof
