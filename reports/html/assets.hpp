#pragma once
// The page's sources, which embed.cmake puts in the program.

#include <string_view>

namespace reproof::html {

extern const std::string_view page;
extern const std::string_view style;
/// All scripts as one module.
extern const std::string_view script;

}  // namespace reproof::html
