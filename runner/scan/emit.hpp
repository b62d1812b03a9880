#pragma once

#include "runner/scan/scan.hpp"

namespace reproof {

/// Writes the mutants that a named check killed as a fixture. Returns a sentence on what was written.
std::string emit_fixture(const Scan& scan, const fs::path& file);

}  // namespace reproof
