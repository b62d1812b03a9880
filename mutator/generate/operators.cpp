#include "mutator/generate/operators.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

using enum Target;

constexpr auto operators = std::to_array<Operator>({
    {"never_fire", "conditions", Condition},
    {"always_fire", "conditions", Condition},
    {"negate", "conditions", Condition},
    {"drop_operand", "conditions", Operand},
    {"lt_to_le", "boundary", BinaryOperator, "<", "<="},
    {"le_to_lt", "boundary", BinaryOperator, "<=", "<"},
    {"gt_to_ge", "boundary", BinaryOperator, ">", ">="},
    {"ge_to_gt", "boundary", BinaryOperator, ">=", ">"},
    {"eq_to_ne", "comparison", BinaryOperator, "==", "!="},
    {"ne_to_eq", "comparison", BinaryOperator, "!=", "=="},
    {"lt_to_ge", "comparison", BinaryOperator, "<", ">="},
    {"le_to_gt", "comparison", BinaryOperator, "<=", ">"},
    {"gt_to_le", "comparison", BinaryOperator, ">", "<="},
    {"ge_to_lt", "comparison", BinaryOperator, ">=", "<"},
    {"add_to_sub", "arithmetic", BinaryOperator, "+", "-"},
    {"sub_to_add", "arithmetic", BinaryOperator, "-", "+"},
    {"mul_to_div", "arithmetic", BinaryOperator, "*", "/"},
    {"div_to_mul", "arithmetic", BinaryOperator, "/", "*"},
    {"rem_to_div", "arithmetic", BinaryOperator, "%", "/"},
    // `+` and `!!` keep the type of the result.
    {"minus_to_noop", "arithmetic", PrefixOperator, "-", "+"},
    {"pre_inc_to_pre_dec", "increment", PrefixOperator, "++", "--"},
    {"post_inc_to_post_dec", "increment", PostfixOperator, "++", "--"},
    {"remove_negation", "removal", PrefixOperator, "!", "!!"},
    {"remove_void_call", "removal", VoidCall},
    // Not in C and C++.
    {"and_to_or", "logical", LogicalOperator, "&&", "||"},
    {"or_to_and", "logical", LogicalOperator, "||", "&&"},
    {"nullish_to_and", "logical", LogicalOperator, "??", "&&"},
    {"remove_optional", "removal", OptionalChain},
    {"flip_boolean", "literal", BooleanLiteral},
    {"replace_string", "literal", StringLiteral},
    {"drop_assignment", "removal", Assignment},
    {"default_return", "removal", ReturnValue},
    {"empty_body", "removal", FunctionBody},
});

std::optional<Extent> extent_under(const Operator& op, std::string_view name, bool by_mull_name) {
  const bool on_conditions = op.group == "conditions";
  if (name == "guards" && (on_conditions || op.group == "boundary")) return Extent::Guards;
  if (name == op.name && on_conditions) return Extent::Guards;
  if (name == "boundary" && op.group == name && !by_mull_name) return Extent::Guards;
  const bool in_mull_default = name == "default" && by_mull_name && !on_conditions && op.group != "removal" &&
                               op.group != "logical" && op.group != "literal";
  if (name == "all" || name == op.name || name == op.group || in_mull_default) return Extent::Everywhere;
  return std::nullopt;
}

}  // namespace

std::span<const Operator> all_operators() { return operators; }

OperatorChoice operators_named(std::string_view name) {
  const std::string word = replace_all(trim(name), "-", "_");
  const bool by_mull_name = word.starts_with("cxx_");
  OperatorChoice choice;
  for (const Operator& op : operators) {
    if (const auto extent = extent_under(op, word.substr(by_mull_name ? 4 : 0), by_mull_name))
      choice[op.name] = *extent;
  }
  return choice;
}

OperatorChoice choose_operators(std::string_view list) {
  OperatorChoice choice;
  for (const std::string_view name : split(list, ',')) {
    const OperatorChoice named = operators_named(name);
    if (named.empty()) {
      std::vector<std::string> known{"guards", "all", "cxx_default"};
      for (const Operator& op : operators)
        known.insert(known.end(), {std::string(op.name), std::string(op.group)});
      throw Error("--operators: there is no operator or group \"" + printable(name) +
                  "\"; the nearest is \"" + nearest(name, known).value_or("") + "\"");
    }
    for (const auto& [op, extent] : named) choice[op] = std::max(choice[op], extent);
  }
  return choice;
}

}  // namespace reproof::scan
