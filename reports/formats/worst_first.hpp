#pragma once

#include <vector>

#include "reports/result.hpp"

namespace reproof {

/// All cells, for a reader who is shown only the first: what a change caused, a scan's likeliest gaps, and
/// code that runs unchecked before code that does not run.
std::vector<const CellResult*> worst_first(const Report& report);

}  // namespace reproof
