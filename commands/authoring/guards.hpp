#pragma once
// Guards found from tokens alone: those of shells, Java and C#, for which reproof has no parser, and so also
// those of C and C++, whose parser needs a configured build.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands/authoring/code_mask.hpp"

namespace reproof::authoring {

/// The bytes from `begin` up to `end` become `text`.
struct Rewrite {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

struct Guard {
  /// From the keyword to the end of the condition.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// The condition is still evaluated, but the guard never fires. Each is missing where a pattern or a
  /// declaration does not allow it.
  std::optional<Rewrite> removed;
  std::optional<Rewrite> negated;
  /// Past the `:`, `{` or `then` that closes the condition, where `end` is not.
  std::size_t closed_at = 0;
  /// A longer word may end in its first one, as `elif` ends in `if`.
  bool is_open_at_start = false;
};

/// Each `if`, and in a shell each `&&` or `||` list, in order. `text` has LF line ends.
std::vector<Guard> find_guards(std::string_view text, SourceLanguage language);

}  // namespace reproof::authoring
