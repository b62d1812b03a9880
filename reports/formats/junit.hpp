#pragma once

#include <string>
#include <string_view>

#include "reports/result.hpp"

namespace reproof {

/// JUnit XML: a test case for each cell, and one for each remark on the run.
std::string render_junit(const Report& report);

}  // namespace reproof
