#pragma once

#include <string>
#include <string_view>

#include "support/files.hpp"

namespace reproof {

/// "jest", "mocha", "node:test", "pytest", "unittest" or "vitest" if the line runs that and nothing else,
/// since another step could fail for a mutant or forgive a failure. Empty for any other line. It may call a
/// script of the package at `root`.
std::string warm_framework_of(std::string_view line, const fs::path& root);

}  // namespace reproof
