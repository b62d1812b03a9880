#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "mutator/candidate.hpp"

namespace reproof::scan::rust {

/// Kinds and fields have the names of tree-sitter's grammar. A token's kind is its text.
struct Node {
  std::string_view kind;
  /// Its role in its parent, if the grammar names one.
  std::string_view field;
  std::string_view text;
  Range range;
  bool is_token = false;
  /// The grammar does not know all of it. It may be newer Rust.
  bool has_error = false;
  /// Without comments.
  std::vector<Node> children;

  [[nodiscard]] bool is(std::initializer_list<std::string_view> kinds) const {
    return std::ranges::count(kinds, kind) > 0;
  }

  /// One with no kind if there is none.
  [[nodiscard]] const Node& operator[](std::string_view name) const {
    return first([&](const Node& child) { return child.field == name; });
  }

  /// The first child that is no token.
  [[nodiscard]] const Node& inner() const {
    return first([](const Node& child) { return !child.is_token; });
  }

  template <class Predicate>
  [[nodiscard]] const Node& first(const Predicate& is_wanted) const {
    static const Node none;
    const auto found = std::ranges::find_if(children, is_wanted);
    return found == children.end() ? none : *found;
  }
};

struct Syntax {
  Node root;
  std::vector<Range> comments;
};

/// The result has views of `text`. Throws an Error if the program was built without the grammar.
Syntax parse(std::string_view text);

}  // namespace reproof::scan::rust
