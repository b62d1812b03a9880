#pragma once

#include <string>

#include "reports/result.hpp"

namespace reproof {

/// SARIF 2.1.0: a result for each finding, and for each remark that is not a mere note.
std::string render_sarif(const Report& report);

}  // namespace reproof
