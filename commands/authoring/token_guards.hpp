#pragma once
// Guards among a file's tokens. Where no parser supplies those, each line is split by itself, as a shell line
// is. So a guard within a comment or string of several lines is taken for code, and its cell kills nothing.

#include "commands/authoring/guards.hpp"

namespace reproof::authoring {

// `text` has LF line ends.

std::vector<scan::Range> words_of_code(std::string_view text);

/// Each `if (…)`.
std::vector<Guard> parenthesised_guards(std::string_view text, const std::vector<scan::Range>& ranges,
                                        SourceLanguage language);

/// Each `if`, `elif`, and `&&` or `||` list.
std::vector<Guard> shell_guards(std::string_view text);

}  // namespace reproof::authoring
