#pragma once

#include <filesystem>

namespace reproof::testing {

/// The root of this checkout.
std::filesystem::path source_dir();
/// The folder of the built programs, `reproof` among them.
std::filesystem::path bin_dir();

}  // namespace reproof::testing
