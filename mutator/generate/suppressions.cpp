#include "mutator/generate/suppressions.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <optional>

#include "mutator/generate/operators.hpp"
#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

constexpr std::size_t open_end = std::numeric_limits<std::size_t>::max();

struct Directive {
  std::string_view verb;
  OperatorChoice operators;
};

/// Stryker's mutators, by the operators that do the like.
OperatorChoice operators_for_stryker(std::string_view list) {
  static const std::map<std::string, std::string_view> alike{
      {"all", "all"},
      {"arithmeticoperator", "add_to_sub,sub_to_add,mul_to_div,div_to_mul,rem_to_div"},
      {"blockstatement", "empty_body,remove_void_call,drop_assignment,default_return"},
      {"booleanliteral", "flip_boolean,remove_negation"},
      {"conditionalexpression", "conditions"},
      {"equalityoperator", "boundary,comparison"},
      {"logicaloperator", "logical"},
      {"optionalchaining", "remove_optional"},
      {"stringliteral", "replace_string"},
      {"unaryoperator", "minus_to_noop"},
      {"updateoperator", "increment"}};
  OperatorChoice choice;
  for (const std::string_view name : split(list.substr(0, list.find(':')), ',')) {
    if (const auto found = alike.find(lower_case(std::string(trim(name)))); found != alike.end())
      choice.merge(choose_operators(found->second));
  }
  return choice;
}

std::optional<Directive> read_peer_directive(std::string_view comment) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> stryker{
      {{"Stryker disable next-line ", "next code"}, {"Stryker disable ", "off"}, {"Stryker restore ", "on"}}};
  for (const auto& [opening, verb] : stryker) {
    if (comment.starts_with(opening))
      return Directive{verb, operators_for_stryker(comment.substr(opening.size()))};
  }
  constexpr std::string_view mutmut = "no mutate";
  const std::size_t at = comment.find(mutmut);
  if (at == comment.npos || !contains(comment.substr(0, at), "pragma:")) return std::nullopt;
  std::string_view extent = comment.substr(at + mutmut.size());
  extent.remove_prefix(std::min(extent.find_first_not_of(": \t"), extent.size()));
  return Directive{extent.starts_with("start")   ? "off"
                   : extent.starts_with("end")   ? "on"
                   : extent.starts_with("block") ? "indented block"
                                                 : "ignore",
                   operators_named("all")};
}

/// The directive must open the comment, so that prose about one is not taken for it.
std::optional<Directive> read_directive(std::string_view comment) {
  if (comment.ends_with("*/")) comment.remove_suffix(2);
  comment.remove_prefix(std::min(comment.find_first_not_of("#/*! \t\r\n"), comment.size()));
  if (!comment.starts_with("reproof-") && !comment.starts_with("mull-")) return read_peer_directive(comment);
  comment.remove_prefix(comment.find('-') + 1);
  Directive directive{.verb = comment.substr(0, comment.find_first_of(": \t\r\n"))};
  const std::string_view rest = trim(comment.substr(directive.verb.size()));
  if (!rest.starts_with(':')) return Directive{directive.verb, operators_named("all")};
  for (const std::string_view item : split(rest.substr(1), ','))
    directive.operators.merge(operators_named(trim(item).substr(0, trim(item).find(' '))));
  return directive;
}

using Lines = std::vector<std::string_view>;

std::size_t next_line_of_code(const Lines& lines, std::size_t after, std::string_view comment_sign) {
  while (after < lines.size() && (trim(lines[after]).empty() || trim(lines[after]).starts_with(comment_sign)))
    ++after;
  return after + 1;
}

/// Of the Python block that the comment on `line` heads, or stands in if it is alone there.
std::size_t last_line_of_block(const Lines& lines, std::size_t line) {
  const auto indent_of = [](std::string_view text) { return text.find_first_not_of(" \t"); };
  const std::size_t least = indent_of(lines[line - 1]) + (trim(lines[line - 1]).starts_with('#') ? 0 : 1);
  bool is_in_a_string = false;
  for (std::size_t next = 0; (next = next_line_of_code(lines, line, "#")) <= lines.size(); line = next) {
    const std::string_view text = lines[next - 1];
    if (!is_in_a_string && indent_of(text) < least && !trim(text).starts_with(')')) break;
    for (const char* quotes : {R"(""")", "'''"})
      is_in_a_string ^= text.find(quotes) != text.npos && text.find(quotes) == text.rfind(quotes);
  }
  return line;
}

}  // namespace

Suppressions::Suppressions(std::string_view text, const std::vector<Comment>& comments) {
  const Lines lines = split(text, '\n');
  for (const Comment& comment : comments) {
    const auto directive = read_directive(comment.text);
    if (!directive) continue;
    const std::size_t line = comment.first_line;
    const std::size_t next = directive->verb == "next code"
                                 ? next_line_of_code(lines, comment.last_line, "//")
                                 : comment.last_line + 1;
    for (const auto& [name, extent] : directive->operators) {
      if (directive->verb == "ignore") rules_.push_back({line, line, name});
      if (directive->verb == "ignore-next" || directive->verb == "next code")
        rules_.push_back({next, next, name});
      if (directive->verb == "indented block")
        rules_.push_back({line, last_line_of_block(lines, line), name});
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
