#pragma once

#include <string>

#include "reports/result.hpp"

namespace reproof {

/// For a pull request or a job summary: findings first, in fewer than 65,536 bytes.
std::string render_markdown(const Report& report);

}  // namespace reproof
