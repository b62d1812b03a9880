#pragma once

#include "mutator/generate/language.hpp"

namespace reproof::scan {

const Language& python_language();

}  // namespace reproof::scan
