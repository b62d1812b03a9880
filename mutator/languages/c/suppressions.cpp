#include "mutator/languages/c/suppressions.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "mutator/generate/operators.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

constexpr std::size_t open_end = std::numeric_limits<std::size_t>::max();

struct Directive {
  std::string_view verb;
  OperatorChoice operators;
};

/// The directive must open the comment, so that prose about one is not taken for it.
std::optional<Directive> read_directive(std::string_view comment) {
  if (comment.ends_with("*/")) comment.remove_suffix(2);
  comment.remove_prefix(std::min(comment.find_first_not_of("/*! \t\r\n"), comment.size()));
  if (!comment.starts_with("reproof-") && !comment.starts_with("mull-")) return std::nullopt;
  comment.remove_prefix(comment.find('-') + 1);
  Directive directive{.verb = comment.substr(0, comment.find_first_of(": \t\r\n"))};
  const std::string_view rest = trim(comment.substr(directive.verb.size()));
  if (!rest.starts_with(':')) return Directive{directive.verb, operators_named("all")};
  for (const std::string_view item : split(rest.substr(1), ','))
    directive.operators.merge(operators_named(trim(item).substr(0, trim(item).find(' '))));
  return directive;
}

}  // namespace

Suppressions::Suppressions(const Syntax& syntax) {
  for (const Range& comment : syntax.comments) {
    const auto directive = read_directive(syntax.text(comment));
    if (!directive) continue;
    const std::size_t line = syntax.line_at(comment.begin);
    const std::size_t next = syntax.line_at(comment.end - 1) + 1;
    for (const auto& [name, extent] : directive->operators) {
      if (directive->verb == "ignore") rules_.push_back({line, line, name});
      if (directive->verb == "ignore-next") rules_.push_back({next, next, name});
      if (directive->verb == "off") rules_.push_back({line, open_end, name});
    }
    if (directive->verb != "on") continue;
    for (Rule& rule : rules_) {
      if (rule.last_line == open_end && directive->operators.contains(rule.operator_name))
        rule.last_line = line;
    }
  }
}

bool Suppressions::covers(std::size_t line, std::string_view operator_name) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    return rule.first_line <= line && line <= rule.last_line && rule.operator_name == operator_name;
  });
}

}  // namespace reproof::scan
