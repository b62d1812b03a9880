#pragma once

#include <string>

#include "reports/result.hpp"

namespace reproof {

/// The mutation testing report schema, version 2, which mutation-testing-elements shows.
std::string render_elements(const Report& report);

}  // namespace reproof
