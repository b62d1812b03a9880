#pragma once

#include <string>
#include <string_view>

namespace reproof {

/// "jest", "mocha", "pytest", "unittest" or "vitest" if the line runs that and nothing else, since another
/// step could fail for a mutant or forgive a failure. Empty for any other line.
std::string warm_framework_of(std::string_view line);

}  // namespace reproof
