#pragma once

#include <string_view>

#include "mutator/languages/outline/outline.hpp"

namespace reproof::scan {

/// How a language writes what the operators need.
struct Spelling {
  std::string_view yes = "true";
  std::string_view no = "false";
  std::string_view both = "&&";
  std::string_view either = "||";
  std::string_view negation = "!";
  /// What a function gives that returns nothing.
  std::string_view nothing;
  /// The token that takes the place of `written`, where C would write `to`.
  std::string (*swapped)(std::string_view written, std::string_view to) = nullptr;
  /// With `{0}` and `{1}` as the operands: false only if `<` and `<=` agree on them.
  std::string_view may_be_equal;
};

/// Applies the operators to an outline's sites.
Findings mutants_of(const Outline& outline, const OperatorChoice& operators, const Spelling& spelling);

/// A condition that is still evaluated, and then forced or inverted.
std::string forced(std::string_view condition, Change change, const Spelling& spelling);

/// The 1-based line of each offset.
class LineIndex {
 public:
  explicit LineIndex(std::string_view bytes);

  std::size_t operator()(std::size_t offset) const;

 private:
  std::vector<std::size_t> starts_{0};
};

}  // namespace reproof::scan
