#pragma once

#include <string>

#include "reports/result.hpp"

namespace reproof {

/// GitHub Actions workflow commands, a line each, that mark findings in the source.
std::string render_annotations(const Report& report);

}  // namespace reproof
