#pragma once

#include <string>

#include "reports/result.hpp"
#include "reports/terminal.hpp"

namespace reproof {

/// What the summary says of a scan's mutants. Kills are only counted, and code that no test runs is folded.
std::string summarise_scan(const Report& report, const ScanRecord& scan, const Terminal& terminal);

}  // namespace reproof
