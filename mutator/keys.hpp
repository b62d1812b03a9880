#pragma once
// The vocabulary of a fixture file. A test holds fixture.schema.json and docs/fixtures.md to these tables.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reproof {

enum class Shape {
  /// Any JSON value. It changes no run.
  Prose,
  Text,
  /// Text with more than white space.
  Label,
  /// Text that is not empty.
  Anchor,
  /// A shell line; an empty one stands for none.
  Step,
  /// A shell line that is not blank.
  Command,
  Path,
  /// A list of paths, or a single one.
  Paths,
  Flag,
  /// A whole number from 0.
  Count,
  /// A whole number from 1.
  Amount,
  NetworkName,
  VerdictName,
  /// A list that is not empty.
  List,
};

struct Key {
  std::string_view name;
  Shape shape;
};

inline constexpr std::int64_t largest_number = 2'147'483'647;

std::span<const Key> fixture_keys();
std::span<const Key> cell_keys();
std::span<const Key> edit_keys();

/// The verdicts that a cell can expect: those that running it can give.
const std::vector<std::string>& expectable_verdicts();

}  // namespace reproof
