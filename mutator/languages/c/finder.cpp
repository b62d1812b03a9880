#include "mutator/languages/c/finder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "mutator/generate/suppressions.hpp"
#include "mutator/languages/c/macro_guards.hpp"
#include "mutator/languages/c/statements.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

namespace because {
constexpr std::string_view macro = "inside a macro";
constexpr std::string_view macro_operator = "an operator inside a macro";
constexpr std::string_view inactive = "left out by the preprocessor";
constexpr std::string_view constant = "decided at compile time";
constexpr std::string_view directive = "split by a preprocessor directive";
constexpr std::string_view variable = "declares a variable where no second condition fits";
constexpr std::string_view logging = "only logs";
constexpr std::string_view overloaded = "overloaded operator";
constexpr std::string_view types = "the operands' types may not allow the swap";
constexpr std::string_view duplicate = "same as another mutant";
}  // namespace because

struct Context {
  std::string_view function;
  bool in_constexpr = false;
  bool in_guard = false;
  /// A macro's text runs across this expression's edge, so its range holds more than the expression.
  bool is_tangled = false;
};

bool holds_lambda(const Node& node) {
  return node.kind == NodeKind::Lambda || node.kind == NodeKind::Block ||
         std::ranges::any_of(node.children, holds_lambda);
}

bool is_logical(const Node& node) {
  return node.kind == NodeKind::Binary && (node.name == "&&" || node.name == "||");
}

/// Its type may have an `==`, `!`, `&&` or `||` of its own.
bool may_overload(const Node& expression) {
  const Node& node = expression.bare();
  const bool is_converted = node.kind == NodeKind::Call && node.name.starts_with("operator ");
  return is_converted || node.type == ValueType::Other || node.type == ValueType::Enum ||
         node.type == ValueType::Dependent;
}

/// The operand that alone decides whether the expression is true: of parentheses, `!` or `__builtin_expect`.
const Node* deciding_operand(const Node& node) {
  if (node.kind == NodeKind::Call)
    return node.name.starts_with("__builtin_expect") && node.children.size() > 2 ? &node.children[1]
                                                                                 : nullptr;
  const bool passes_on = node.kind == NodeKind::Implicit || node.kind == NodeKind::Parentheses ||
                         (node.kind == NodeKind::Unary && node.name == "!");
  return passes_on && node.children.size() == 1 ? &node.children.front() : nullptr;
}

/// Without them the function would run off its end, which does not build.
bool never_returns(const Node& call) {
  static const std::set<std::string> names{"abort",     "exit",        "_exit",
                                           "_Exit",     "quick_exit",  "longjmp",
                                           "terminate", "unreachable", "__builtin_unreachable"};
  return names.contains(call.name) || call.name.starts_with("throw") || call.name.starts_with("rethrow");
}

std::vector<Comment> comments_of(const Syntax& syntax) {
  std::vector<Comment> comments;
  comments.reserve(syntax.comments.size());
  for (const Range& range : syntax.comments)
    comments.push_back({syntax.text(range), syntax.line_at(range.begin), syntax.line_at(range.end - 1)});
  return comments;
}

class Finder {
 public:
  Finder(const Syntax& syntax, const OperatorChoice& operators)
      : syntax_(syntax), operators_(operators), suppressions_(syntax.source->bytes, comments_of(syntax)) {
    const fs::path extension = fs::path(syntax.source->file).extension();
    may_be_c_ = extension == ".c" || extension == ".h";
  }

  Findings run() {
    for (const Node& function : syntax_.functions) visit(function, {});
    for (const Range& range : syntax_.inactive) {
      // A file that includes itself leaves out at first what it then compiles.
      const auto is_compiled = [&](const Node& function) { return range.holds(function.range); };
      if (std::ranges::any_of(syntax_.functions, is_compiled)) continue;
      for (const Range& token : syntax_.tokens_in(range)) {
        if (syntax_.text(token) == "if" && syntax_.text(syntax_.token_before(token.begin)) != "#")
          skip(token.begin, because::inactive);
      }
    }
    if (syntax_.expanded) {
      OperatorChoice on_guards = operators_;
      for (auto& entry : on_guards) entry.second = Extent::Guards;
      add_macro_findings(findings_, syntax_, Finder(*syntax_.expanded, on_guards).run(), suppressions_);
    }
    return std::move(findings_);
  }

 private:
  [[nodiscard]] bool wants(std::string_view name, const Context& context) const {
    const auto chosen = operators_.find(name);
    return chosen != operators_.end() && (context.in_guard || chosen->second == Extent::Everywhere);
  }

  [[nodiscard]] bool wants_conditions(const Context& context) const {
    return std::ranges::any_of(all_operators(), [&](const Operator& op) {
      return op.group == "conditions" && wants(op.name, context);
    });
  }

  void skip(std::size_t offset, std::string_view reason) { findings_.skipped.emplace(offset, reason); }

  void visit(const Node& node, Context context) {
    if (node.kind == NodeKind::Function) context = {.function = node.name, .in_constexpr = node.is_constant};
    if (!node.is_expression() || node.kind == NodeKind::Lambda) context.in_guard = context.is_tangled = false;
    if (is_unevaluated(node, syntax_)) compile_time_.push_back(node.range);
    const Node* guard = nullptr;
    switch (node.kind) {
      case NodeKind::If:
        if (is_logging_branch(node, context)) return;
        guard = visit_if(node, context);
        break;
      case NodeKind::Choice:
        if (std::ranges::any_of(node.children, leaves) && !context.is_tangled) {
          guard = visit_if(node, context);
          break;
        }
        [[fallthrough]];
      case NodeKind::While:
      case NodeKind::Do:
      case NodeKind::For:
        if (const Node* condition = condition_of(node, syntax_);
            condition != nullptr && !context.is_tangled) {
          Context of_condition = context;
          of_condition.in_guard = false;
          mutate_condition(node, *condition, true, of_condition);
        }
        break;
      case NodeKind::Binary:
      case NodeKind::Unary:
      case NodeKind::Call:
        swap_operator(node, context);
        break;
      default:
        break;
    }
    visit_children(node, guard, context);
  }

  void visit_children(const Node& node, const Node* guard, const Context& context) {
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      const Node& child = node.children[i];
      Context inner = context;
      inner.in_guard = context.in_guard || &child == guard;
      if (node.kind == NodeKind::Binary || node.kind == NodeKind::Choice) {
        const auto overlaps = [&](std::size_t other) {
          return other < node.children.size() && node.children[other].range.overlaps(child.range);
        };
        inner.is_tangled = inner.is_tangled || overlaps(i - 1) || overlaps(i + 1);
      }
      if (is_substatement(node, child, syntax_)) {
        if (child.kind != NodeKind::Block && only_logs(child, syntax_)) {
          if (wants("remove_void_call", {})) skip(child.range.begin, because::logging);
          continue;
        }
        remove_call(child.bare(), inner);
      }
      visit(child, inner);
    }
  }

  [[nodiscard]] std::span<const Node> branches_of(const Node& node, const Node& condition) const {
    const auto first = std::ranges::find_if(
        node.children, [&](const Node& child) { return child.range.begin >= condition.range.end; });
    return {first, node.children.end()};
  }

  bool is_logging_branch(const Node& node, const Context& context) {
    const Node* condition = condition_of(node, syntax_);
    if (condition == nullptr || !std::ranges::all_of(branches_of(node, *condition), [&](const Node& branch) {
          return only_logs(branch, syntax_);
        })) {
      return false;
    }
    if (wants_conditions(context) || wants("eq_to_ne", context)) skip(node.range.begin, because::logging);
    return true;
  }

  /// The condition, if it is a guard's.
  const Node* visit_if(const Node& node, Context context) {
    const Node* condition = condition_of(node, syntax_);
    if (condition == nullptr) {
      context.in_guard = is_guard_in_macro(node, syntax_);
      if (wants_conditions(context) && syntax_.macro_at(node.range.begin) != nullptr)
        skip(node.range.begin, because::macro);
      return nullptr;
    }
    const std::span<const Node> branches = branches_of(node, *condition);
    context.in_guard = std::ranges::any_of(branches, leaves);
    if (node.kind == NodeKind::If &&
        syntax_.text(syntax_.token_after(syntax_.token_after(node.range.begin).end)) != "(") {
      if (wants_conditions(context)) skip(node.range.begin, because::constant);
      compile_time_.push_back(condition->range);
      return nullptr;
    }
    mutate_condition(node, *condition, !context.in_guard || leaves(branches.front()), context);
    return context.in_guard ? condition : nullptr;
  }

  /// Why the expression cannot be replaced. Empty if it can.
  [[nodiscard]] std::string_view obstacle(const Node& node) const {
    const auto holds_node = [&](const Range& range) { return range.holds(node.range); };
    if (node.is_constant || std::ranges::any_of(compile_time_, holds_node)) return because::constant;
    const auto is_hash = [&](const Range& token) { return syntax_.text(token) == "#"; };
    return std::ranges::any_of(syntax_.tokens_in(node.range), is_hash) ? because::directive : "";
  }

  /// In `if (!(c))` of a macro that was written out, the user wrote only `c`. Returns that part, and whether
  /// it is inverted.
  [[nodiscard]] std::pair<const Node*, bool> written_part(const Node& condition) const {
    bool is_inverted = false;
    for (const Node* node = &condition; node != nullptr; node = deciding_operand(*node)) {
      const std::string_view next = syntax_.text(syntax_.token_after(node->range.end));
      const bool is_enclosed =
          syntax_.text(syntax_.token_before(node->range.begin)) == "(" && (next == ")" || next == ",");
      if (is_enclosed && syntax_.as_argument(node->range)) return {node, is_inverted};
      if (node->kind == NodeKind::Unary) is_inverted = !is_inverted;
    }
    return {&condition, false};
  }

  void mutate_condition(const Node& owner, const Node& whole, bool fires_when, const Context& context) {
    if (!wants_conditions(context)) return;
    const auto [part, is_inverted] = written_part(whole);
    const Node& condition = *part;
    if (is_inverted) fires_when = !fires_when;
    std::string_view reason = obstacle(condition);
    const bool follows_init = syntax_.text(syntax_.token_before(condition.range.begin)) == ";";
    if (condition.kind == NodeKind::Variable &&
        (owner.kind != NodeKind::If || follows_init || !syntax_.has_if_init)) {
      reason = because::variable;
    }
    if (!reason.empty()) return skip(condition.range.begin, reason);

    if (wants("never_fire", context))
      force(condition, "never_fire", fires_when ? Change::ToFalse : Change::ToTrue, context);
    if (wants("always_fire", context))
      force(condition, "always_fire", fires_when ? Change::ToTrue : Change::ToFalse, context);
    if (wants("negate", context)) {
      force(condition, "negate", Change::Inverted, context);
      negated_.insert(&condition.bare());
    }
    if (wants("drop_operand", context)) drop_operands(condition, context);
  }

  /// The token of a unary or binary operator. Nothing if a macro supplies it.
  [[nodiscard]] std::optional<Range> operator_token(const Node& node) const {
    if (node.children.size() != (node.kind == NodeKind::Binary ? 2U : 1U)) return std::nullopt;
    const Range& first = node.children.front().range;
    const Range token = syntax_.token_after(node.range.begin < first.begin ? node.range.begin : first.end);
    const bool is_between = node.kind == NodeKind::Unary || token.end <= node.children.back().range.begin;
    static const std::map<std::string_view, std::string_view> spelled_out{
        {"and", "&&"}, {"or", "||"}, {"not", "!"}, {"not_eq", "!="}};
    const auto word = spelled_out.find(syntax_.text(token));
    const bool matches = (word != spelled_out.end() ? word->second : syntax_.text(token)) == node.name;
    const bool is_written = node.range.holds(token) && syntax_.macro_at(token.begin) == nullptr;
    return matches && is_between && is_written ? std::optional(token) : std::nullopt;
  }

  void drop_operands(const Node& expression, const Context& context) {
    const Node& node = expression.bare();
    const bool is_written = node.kind == NodeKind::Call ? syntax_.macro_at(node.range.begin) == nullptr
                                                        : operator_token(node).has_value();
    if (const Node* operand = deciding_operand(node); operand != nullptr && is_written)
      return drop_operands(*operand, context);
    if (!is_logical(node)) return;
    if (!operator_token(node)) return skip(node.range.begin, because::macro_operator);
    for (const Node& operand : node.children) {
      const Node& inner = operand.bare();
      const bool continues_chain = is_logical(inner) && inner.name == node.name && operator_token(inner);
      if (!continues_chain && !operand.is_constant)
        force(operand, "drop_operand", node.name == "&&" ? Change::ToTrue : Change::ToFalse, context);
      drop_operands(operand, context);
    }
  }

  /// The original is still evaluated: its effects stay, so only the decision is tested, and nothing that it
  /// names becomes unused.
  void force(const Node& node, std::string_view name, Change change, const Context& context) {
    const bool declares = node.kind == NodeKind::Variable;
    const auto rewrite = [&](std::string_view original) {
      std::string subject = declares ? node.name : fmt::format("({})", original);
      if (may_overload(node))
        subject = fmt::format("({} ? {})", subject, may_be_c_ ? "1 : 0" : "true : false");
      std::string text = change == Change::Inverted ? "!" + subject
                         : change == Change::ToTrue ? subject + (may_be_c_ ? " || 1" : " || true")
                                                    : subject + (may_be_c_ ? " && 0" : " && false");
      if (name == "drop_operand") text = "(" + text + ")";
      return declares ? fmt::format("{}; {}", original, text) : text;
    };
    Candidate& candidate = add(node, node.range.begin, name, context);
    candidate.replacement = rewrite(syntax_.text(node.range));
    candidate.flat_replacement = rewrite(candidate.flat_original);
    candidate.change = change;
    candidate.allocates =
        std::ranges::any_of(syntax_.allocations, [&](const Range& call) { return node.range.holds(call); });
    candidate.variable = declares ? node.name : "";
    candidate.missing_input = fmt::format("`{}` was never {}", declares ? node.name : candidate.flat_original,
                                          change == Change::ToTrue ? "false" : "true");
  }

  void swap_operator(const Node& node, const Context& context) {
    const bool is_overloaded = node.kind == NodeKind::Call;
    if (is_overloaded && !node.name.starts_with("operator")) return;
    const std::string_view spelling = std::string_view(node.name).substr(is_overloaded ? 8 : 0);
    const bool is_prefix = !node.children.empty() && node.range.begin < node.children.front().range.begin;
    const Target target = node.kind != NodeKind::Unary ? Target::BinaryOperator
                          : is_prefix                  ? Target::PrefixOperator
                                                       : Target::PostfixOperator;
    for (const Operator& op : all_operators()) {
      if (op.target != target || op.from != spelling || !wants(op.name, context)) continue;
      const auto token = is_overloaded || context.is_tangled ? std::nullopt : operator_token(node);
      if (!token)
        return skip(node.range.begin, is_overloaded ? because::overloaded : because::macro_operator);
      std::string_view reason = obstacle(node);
      if (reason.empty()) reason = objection(node, op);
      if (reason.empty()) {
        swap_token(node, *token, op, context);
      } else {
        skip(token->begin, reason);
      }
    }
  }

  [[nodiscard]] std::string_view objection(const Node& node, const Operator& op) const {
    const Node& left = node.children.front();
    const Node& right = node.children.back();
    if (op.group == "comparison" || op.name == "remove_negation")
      return negated_.contains(&node) ? because::duplicate : "";
    if (op.group == "boundary") {
      // An unsigned value that is compared with 0 gives a constant, as forcing the condition does.
      const auto pins = [&](const Node& zero, const Node& other) {
        const std::string_view text = syntax_.text(zero.bare().range);
        return text.starts_with('0') && text.find_first_not_of("0uUlL") == std::string_view::npos &&
               other.bare().type == ValueType::Unsigned;
      };
      return pins(left, right) || pins(right, left) ? because::duplicate : "";
    }
    const bool by_pointer = node.kind == NodeKind::Binary && right.type == ValueType::Pointer;
    return by_pointer || node.type == ValueType::Dependent ? because::types : "";
  }

  void swap_token(const Node& node, const Range& token, const Operator& op, const Context& context) {
    const Range head{node.range.begin, token.begin};
    const Range tail{token.end, node.range.end};
    // `a+-b` must become neither `a--b` nor `a++b`.
    const std::string& bytes = syntax_.source->bytes;
    const auto gap = [&](std::size_t at) {
      return at < bytes.size() && contains("+-*/=", std::string_view(&bytes[at], 1)) ? " " : "";
    };
    const char* space = node.kind == NodeKind::Binary ? " " : gap(token.end);
    Candidate& candidate = add(node, token.begin, op.name, context);
    candidate.replacement = fmt::format("{}{}{}{}{}", syntax_.text(head), gap(token.begin - 1), op.to,
                                        gap(token.end), syntax_.text(tail));
    candidate.flat_replacement =
        trim(fmt::format("{}{}{}{}{}", syntax_.flat(head), space, op.to, space, syntax_.flat(tail)));
    candidate.is_unique = holds_lambda(node) || contains(candidate.flat_original, "\n");
    if (op.group != "boundary" || !node.is_pure || std::ranges::any_of(node.children, may_overload)) return;

    candidate.differs_when = fmt::format("({}) == ({})", syntax_.flat(head), syntax_.flat(tail));
    const bool limit_first = node.children.front().is_constant;
    const bool has_limit = limit_first || node.children.back().is_constant;
    candidate.missing_input =
        fmt::format(fmt::runtime(has_limit ? "`{}` was never exactly {}" : "`{}` was never equal to `{}`"),
                    syntax_.flat(limit_first ? tail : head), syntax_.flat(limit_first ? head : tail));
  }

  void remove_call(const Node& node, const Context& context) {
    if (node.kind != NodeKind::Call || node.type != ValueType::Void || !wants("remove_void_call", context) ||
        never_returns(node)) {
      return;
    }
    const std::string_view reason =
        syntax_.macro_at(node.range.end - 1) != nullptr ? because::macro : obstacle(node);
    if (!reason.empty()) return skip(node.range.begin, reason);
    const std::string_view opening = may_be_c_ ? "1 ? (void)0 : " : "true ? void() : ";
    Candidate& candidate = add(node, node.range.begin, "remove_void_call", context);
    candidate.replacement = fmt::format("{}{}", opening, syntax_.text(node.range));
    candidate.flat_replacement = fmt::format("{}{}", opening, candidate.flat_original);
    candidate.is_unique = holds_lambda(node) || contains(candidate.flat_original, "\n");
  }

  Candidate& add(const Node& node, std::size_t at, std::string_view name, const Context& context) {
    const std::size_t line = syntax_.line_at(at);
    return findings_.candidates.emplace_back(Candidate{.source = syntax_.source,
                                                       .range = node.range,
                                                       .line = line,
                                                       .operator_name = name,
                                                       .flat_original = syntax_.flat(node.range),
                                                       .function = std::string(context.function),
                                                       .in_constexpr = context.in_constexpr,
                                                       .ignored = suppressions_.covers(line, name)});
  }

  const Syntax& syntax_;
  const OperatorChoice& operators_;
  Suppressions suppressions_;
  /// `true` and `false` may be unknown.
  bool may_be_c_ = false;
  std::set<const Node*> negated_;
  /// The conditions of `if constexpr`, and operands that never run.
  std::vector<Range> compile_time_;
  Findings findings_;
};

}  // namespace

Findings find_candidates(const Syntax& syntax, const OperatorChoice& operators) {
  return Finder(syntax, operators).run();
}

}  // namespace reproof::scan
