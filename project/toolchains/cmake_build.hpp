#pragma once

#include "support/files.hpp"

namespace reproof {

/// The line that builds a configured folder: `all`, and each other target whose file a test of CTest names.
/// `shown` is the folder as the line is to name it.
std::string cmake_build_line(const fs::path& folder, const fs::path& shown);

}  // namespace reproof
