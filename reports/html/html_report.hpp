#pragma once

#include <string>

#include "reports/result.hpp"

namespace reproof {

/// One page that holds the JSON report and all that is needed to show it.
std::string render_html(const Report& report);

}  // namespace reproof
