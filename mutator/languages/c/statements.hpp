#pragma once
// What kind of statement a node is, beyond what the parser says.

#include <optional>

#include "mutator/languages/c/syntax.hpp"

namespace reproof::scan {

/// The statement ends in `return`, `throw`, `break`, `continue`, `goto` or a call that does not return and is
/// no assertion's.
bool leaves(const Node& statement);

/// `assert`, `JSON_ASSERT`, `__assert_fail`, `DCHECK_EQ`, `__builtin_unreachable`.
bool names_an_assertion(std::string_view name);

/// An `if` with a branch that leaves, which a macro other than an assertion holds.
bool is_guard_in_macro(const Node& node, const Syntax& syntax);

/// The statement, or each statement of the block, writes to a log or to stderr.
bool only_logs(const Node& statement, const Syntax& syntax);

/// The expression or variable that an `if`, a loop or a `?:` tests. Null if it has none, or a macro hides it.
const Node* condition_of(const Node& node, const Syntax& syntax);

/// The expression is the operand of `decltype`, `static_assert` or the like, and so never runs.
bool is_unevaluated(const Node& node, const Syntax& syntax);

/// Whether `child` stands where `parent` takes a statement.
bool is_substatement(const Node& parent, const Node& child, const Syntax& syntax);

}  // namespace reproof::scan
