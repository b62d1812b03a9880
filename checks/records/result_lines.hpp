#pragma once

// The two forms in which any program may report a check: a line that opens with its result, and an error.

#include <optional>

#include "checks/records/evidence.hpp"
#include "checks/records/line_steps.hpp"

namespace reproof::output {

struct Marked {
  Outcome outcome = Outcome::Passed;
  std::string_view text;
};

/// A quick first test for `parse_marked`.
inline bool may_open_result(std::string_view text) {
  if (text.size() < 2) return false;
  const char c = text.front();
  if (c >= 'a' && c <= 'z') return opens(text, "ok") || opens(text, "not ") || opens(text, "skip");
  return c == '[' || (c >= 'F' && c <= 'X') || (c & 0xC0) == 0xC0;
}

/// A line that opens with `ok`, `FAIL`, a tick, a cross or the like.
std::optional<Marked> parse_marked(std::string_view body);

struct Thrown {
  /// Nothing for an error that the language raises itself, such as a TypeError.
  std::optional<Origin> origin;
  std::string_view message;
};

/// A line such as `AssertionError: message`.
std::optional<Thrown> parse_thrown(std::string_view body);

}  // namespace reproof::output
