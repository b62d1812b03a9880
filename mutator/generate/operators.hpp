#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace reproof::scan {

/// What an operator applies to.
enum class Target {
  Condition,
  Operand,
  BinaryOperator,
  PrefixOperator,
  PostfixOperator,
  VoidCall,
  LogicalOperator,
  BooleanLiteral,
  StringLiteral,
  OptionalChain,
  Assignment,
  ReturnValue,
  FunctionBody
};

struct Operator {
  std::string_view name;
  /// Mull's name for its group, without `cxx_`.
  std::string_view group;
  Target target;
  /// For an operator that swaps a token.
  std::string_view from;
  std::string_view to;
};

std::span<const Operator> all_operators();

enum class Extent { Guards, Everywhere };

/// Where each chosen operator applies, by name.
using OperatorChoice = std::map<std::string_view, Extent>;

/// What the name of an operator or a group stands for. Empty if it is neither.
OperatorChoice operators_named(std::string_view name);

/// From names separated by commas. Throws an Error for an unknown one.
OperatorChoice choose_operators(std::string_view list);

}  // namespace reproof::scan
