#pragma once

#include <string>

#include "reports/result.hpp"

namespace reproof {

/// Bytes that are not UTF-8 become U+FFFD.
std::string render_json(const Report& report);

}  // namespace reproof
