#pragma once

#include <string>

#include "reports/result.hpp"
#include "reports/terminal.hpp"

namespace reproof {

/// The text at the end of a run: each cell in fixture order, then the totals.
std::string render_summary(const Report& report, const Terminal& terminal);

}  // namespace reproof
