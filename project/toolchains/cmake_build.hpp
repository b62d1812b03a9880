#pragma once

#include "project/project.hpp"

namespace reproof {

/// Configures a build folder again if one of the project's CMake files is newer, as its next build would.
/// Returns that file, or nothing. Throws an Error if CMake fails.
std::string refresh_cmake_folder(const Project& project, const fs::path& folder);

/// The line that builds a configured folder: `all`, and each other target whose file a test of CTest names.
/// `shown` is the folder as the line is to name it.
std::string cmake_build_line(const fs::path& folder, const fs::path& shown);

}  // namespace reproof
