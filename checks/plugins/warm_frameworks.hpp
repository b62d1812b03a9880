#pragma once

#include <string>
#include <string_view>

#include "support/files.hpp"

namespace reproof {

/// "jest", "mocha", "node:test", "pytest", "unittest" or "vitest" if the line runs that and nothing else,
/// since another step could fail for a mutant or forgive a failure. Empty for any other line. It may call a
/// script of the package at `root`.
std::string warm_framework_of(std::string_view line, const fs::path& root);

/// In a framework's place: the warm process finds out which test runners the line starts. Its other steps run
/// only once, so it suits mutants that leave the files as they are.
inline constexpr std::string_view whole_command = "the command";

/// Whether `whole_command` is worth a try.
bool may_start_node_runners(std::string_view line);

/// What a warm process runs for `whole_command`.
std::string line_for_node_runners(std::string_view line, const fs::path& plugins);

}  // namespace reproof
