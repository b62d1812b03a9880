#pragma once

#include "mutator/generate/language.hpp"

namespace reproof::scan {

const Language& go_language();

}  // namespace reproof::scan
