#pragma once

#include <string>
#include <string_view>

#include "mutator/edit/source_text.hpp"

namespace reproof {

/// Says where `source` comes nearest to `find`, which it does not hold, and what to do. `find` has LF line
/// ends.
std::string explain_dead_anchor(SourceText& source, std::string_view find);

}  // namespace reproof
