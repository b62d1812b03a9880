#pragma once

#include "mutator/generate/language.hpp"

namespace reproof::scan {

/// C and C++.
const Language& c_language();

}  // namespace reproof::scan
