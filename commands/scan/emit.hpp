#pragma once

#include "commands/scan/scan.hpp"

namespace reproof {

/// Throws unless `emit_fixture` can write this file, and would replace nothing but its own work.
void check_emit_target(const fs::path& file);

/// Writes the mutants that a named check killed as a fixture. Returns a sentence on what was written.
std::string emit_fixture(const Scan& scan, const fs::path& file);

}  // namespace reproof
