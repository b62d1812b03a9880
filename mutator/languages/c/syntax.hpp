#pragma once
// A C or C++ file as plain values, so that only parser.cpp sees libclang. Offsets are bytes.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mutator/edit/mutant.hpp"

namespace reproof::scan {

enum class NodeKind {
  Function,
  Variable,
  OtherDeclaration,
  // Statements.
  Block,
  If,
  While,
  Do,
  For,
  /// `case`, `default` or a label, with its statement as the last child.
  Label,
  /// `return`, `break`, `continue` or `goto`.
  Jump,
  OtherStatement,
  // Expressions.
  Lambda,
  Throw,
  /// A conversion or a temporary that has no text of its own.
  Implicit,
  Parentheses,
  Unary,
  Binary,
  /// `a ? b : c`.
  Choice,
  Call,
  OtherExpression,
};

enum class ValueType { Other, Void, Signed, Unsigned, Enum, Floating, Pointer, Dependent };

struct Node {
  NodeKind kind = NodeKind::OtherStatement;
  /// Whatever comes from a macro takes the range of the whole macro call.
  Range range;
  ValueType type = ValueType::Other;
  /// Of a function, a variable or a callee; or an operator's spelling.
  std::string name;
  /// An expression that the compiler can fold, or a `constexpr` function.
  bool is_constant = false;
  /// Evaluating it twice does no more than evaluating it once.
  bool is_pure = false;
  std::vector<Node> children;

  [[nodiscard]] bool is_expression() const { return kind >= NodeKind::Lambda; }
  /// Without the implicit nodes and parentheses around it.
  [[nodiscard]] const Node& bare() const;
};

/// One file as one translation unit sees it. All lists are in order of offset.
struct Syntax {
  std::shared_ptr<const Source> source;
  std::vector<Node> functions;
  std::vector<Range> tokens;
  std::vector<Range> comments;
  /// Outermost calls only.
  std::vector<Range> macro_calls;
  /// What the preprocessor left out.
  std::vector<Range> inactive;
  std::vector<std::size_t> line_starts;
  /// `if (init; condition)` compiles.
  bool has_if_init = false;

  [[nodiscard]] std::string_view text(const Range& range) const;
  /// 1-based.
  [[nodiscard]] std::size_t line_at(std::size_t offset) const;
  [[nodiscard]] std::span<const Range> tokens_in(const Range& range) const;
  /// The first token from `offset` on, and the last before it. Empty if there is none.
  [[nodiscard]] Range token_after(std::size_t offset) const;
  [[nodiscard]] Range token_before(std::size_t offset) const;
  /// The tokens on one line, without comments.
  [[nodiscard]] std::string flat(const Range& range) const;
  /// The macro call that covers `offset`, or null.
  [[nodiscard]] const Range* macro_at(std::size_t offset) const;
};

}  // namespace reproof::scan
