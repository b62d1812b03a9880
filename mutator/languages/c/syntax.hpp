#pragma once
// A C or C++ file as plain values, so that only parser.cpp sees libclang. Offsets are bytes.

#include <map>
#include <memory>
#include <optional>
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
  /// Or a hint around its argument.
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
  /// Whatever comes from a macro, a hint's argument aside, takes the range of the whole macro call.
  Range range;
  ValueType type = ValueType::Other;
  /// Of a function, with its classes, a variable or a callee; or an operator's spelling.
  std::string name;
  /// An expression that the compiler can fold, or a `constexpr` function.
  bool is_constant = false;
  /// Evaluating it twice does no more than evaluating it once.
  bool is_pure = false;
  /// Of a call, or a cast of one.
  bool does_not_return = false;
  std::vector<Node> children;

  [[nodiscard]] bool is_expression() const { return kind >= NodeKind::Lambda; }
  /// Without the implicit nodes and parentheses around it.
  [[nodiscard]] const Node& bare() const;
};

/// A macro call that is written out in a copy of its file.
struct Expansion {
  struct ArgumentToken {
    /// Among the tokens of the call.
    std::size_t index = 0;
    Range written;
  };

  /// In the file, and in the copy.
  Range call;
  Range range;
  /// Another build or compiler may define the macro otherwise.
  bool may_vary = false;
  /// By their offset in the copy: the call's tokens that are used just once, and as they are.
  std::map<std::size_t, ArgumentToken> arguments;
};

/// One file as one translation unit sees it. All lists are in order of offset.
struct Syntax {
  std::shared_ptr<const Source> source;
  std::vector<Node> functions;
  std::vector<Range> tokens;
  std::vector<Range> comments;
  /// Outermost calls only. A hint does not count, so the calls in its argument do.
  std::vector<Range> macro_calls;
  /// Calls of `UNLIKELY` and the like.
  std::vector<Range> hints;
  /// The macro calls that allocate memory.
  std::vector<Range> allocations;
  /// A copy of the file in which the macro calls that hold guards are written out. Null if there is none.
  std::shared_ptr<const Syntax> expanded;
  /// Of such a copy.
  std::vector<Expansion> expansions;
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
  [[nodiscard]] const Range* hint_at(std::size_t offset) const;
  [[nodiscard]] const Expansion* expansion_at(std::size_t offset) const;
  /// Where the file has this part of a copy, if a change there changes this part and nothing else.
  [[nodiscard]] std::optional<Range> as_argument(const Range& range) const;
};

}  // namespace reproof::scan
