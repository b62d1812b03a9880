#pragma once

#include "mutator/generate/language.hpp"

namespace reproof::scan {

const Language& rust_language();

}  // namespace reproof::scan
