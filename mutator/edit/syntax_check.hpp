#pragma once
// The standard tool that parses a file of each language, and runs none of it.

#include <optional>
#include <string>
#include <string_view>

#include "support/environment.hpp"

namespace reproof {

struct SyntaxCheck {
  /// Fails if the file `$f` does not parse, or if the tool is missing. `$d` is the folder where it belongs.
  std::string_view line;
  /// It lacks the project's flags and takes long, so it can only confirm an error that a compiler has shown.
  bool only_confirms = false;
};

/// By the file's extension, or else its `#!` line.
std::optional<SyntaxCheck> syntax_check_for(std::string_view file, std::string_view bytes);

/// What those lines need beside `f` and `d`.
Environment syntax_check_variables();

}  // namespace reproof
