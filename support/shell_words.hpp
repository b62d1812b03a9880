#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace reproof {

struct ShellToken {
  /// A word with its quotes and backslashes undone and nothing expanded, or an operator such as `;` or `&&`.
  std::string text;
  /// Where it ends in the line.
  std::size_t end = 0;
  bool is_operator = false;
};

/// Outside quotes, each of `operators` ends a word and is a token itself. So is a quote that is never closed.
std::vector<ShellToken> shell_tokens(std::string_view line, std::string_view operators);

/// The words alone.
std::vector<std::string> shell_words(std::string_view line, std::string_view operators = "");

/// The words that could be paths, with `~`, `$NAME` and `${NAME}` expanded.
std::vector<std::string> path_words(std::string_view line);

}  // namespace reproof
