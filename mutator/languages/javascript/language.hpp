#pragma once

#include "mutator/generate/language.hpp"

namespace reproof::scan {

/// With TypeScript and JSX.
const Language& javascript_language();

}  // namespace reproof::scan
