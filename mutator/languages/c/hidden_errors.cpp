#include "mutator/languages/c/hidden_errors.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "support/ascii.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// Runs of word bytes, each other byte but for blanks, and the literals of the original.
using Pieces = std::vector<std::string_view>;

void add_pieces(std::string_view text, Pieces& pieces) {
  for (text = trim(text); !text.empty(); text = trim(text.substr(pieces.back().size()))) {
    const auto word = static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_byte) - text.begin());
    pieces.push_back(text.substr(0, std::max<std::size_t>(word, 1)));
  }
}

/// With the splices made. A new comment or literal is taken for code.
Pieces pieces_of_body(const Syntax& syntax, const Node& function, const std::vector<Splice>& splices) {
  Pieces pieces;
  std::size_t done = 0;
  const auto keep_until = [&](std::size_t end) {
    if (done >= end) return;
    const std::string_view text = syntax.text({std::exchange(done, end), end});
    if (text.find_first_of("\"'") == text.npos) return add_pieces(text, pieces);
    pieces.push_back(text);
  };
  auto next = splices.begin();
  for (const Range& token : syntax.tokens_in(function.children.back().range)) {
    done = std::max(done, token.begin);
    for (; next != splices.end() && next->offset < token.end; ++next) {
      keep_until(next->offset);
      add_pieces(next->text, pieces);
      done = std::max(done, next->offset + next->length);
    }
    keep_until(token.end);
  }
  return pieces;
}

bool is_name(std::string_view piece) { return is_word_byte(piece.front()) && !leading_number(piece); }

/// Each of the `names` that the outermost block may declare, with the pieces from its type's last one on.
std::multiset<Pieces> possible_declarations(const Pieces& body, const std::set<std::string_view>& names) {
  static const std::set<std::string_view> not_types{"return", "else",  "case",   "throw", "delete",
                                                    "sizeof", "while", "switch", "if",    "for"};
  std::multiset<Pieces> found;
  long braces = 0;
  long parentheses = 0;
  bool may_be_in_a_template = false;
  bool is_in_a_value = false;
  // Where a declarator would have begun, if one may.
  auto type = body.end();
  for (auto piece = body.begin(); piece != body.end(); ++piece) {
    if (type != body.end() && names.contains(*piece)) found.emplace(type, piece + 1);
    braces += (*piece == "{" ? 1 : 0) - (*piece == "}" ? 1 : 0);
    parentheses += (*piece == "(" ? 1 : 0) - (*piece == ")" ? 1 : 0);
    may_be_in_a_template = *piece == "<" || (may_be_in_a_template && *piece != ";");
    const bool is_outermost = braces == 1 && parentheses == 0;
    if (is_outermost)
      is_in_a_value = *piece == "=" || *piece == "return" || (is_in_a_value && !contains(",;", *piece));
    if (contains("*&([", *piece)) continue;
    const bool may_end_a_type = (is_name(*piece) && !not_types.contains(*piece)) || contains(",})", *piece) ||
                                (*piece == ">" && may_be_in_a_template);
    type = is_outermost && !is_in_a_value && may_end_a_type ? piece : body.end();
  }
  return found;
}

/// Whether the name at `at`, or a member of it, is assigned or stepped.
bool is_written(const Pieces& body, std::size_t at) {
  const auto joined = [&](std::size_t from, std::size_t count) {
    std::string text;
    for (; from < body.size() && count > 0; ++from, --count) text += body[from];
    return text;
  };
  const std::string before = joined(at - 2, 2);
  while (joined(at + 1, 1) == ".") at += 2;
  const std::string after = joined(at + 1, 3);
  const std::size_t sign = after.find_first_not_of("+-*/%&|^<>");
  const bool assigns = sign < after.size() && after[sign] == '=' && !after.starts_with("==") &&
                       !after.starts_with("<=") && !after.starts_with(">=");
  const bool steps = after.starts_with("++") || after.starts_with("--") || before == "++" || before == "--";
  return (assigns || steps) && !before.ends_with('*');
}

/// The names that the change takes out of the body, or leaves there only to be written.
std::set<std::string_view> dropped_names(const Pieces& original, const Pieces& changed) {
  std::set<std::string_view> dropped;
  for (const bool counts_writes : {true, false}) {
    std::set<std::string_view> used;
    for (std::size_t at = 0; at < changed.size(); ++at) {
      if (counts_writes || !is_written(changed, at)) used.insert(changed[at]);
    }
    for (std::size_t at = 0; at < original.size(); ++at) {
      if (is_name(original[at]) && !used.contains(original[at]) &&
          (counts_writes || !is_written(original, at)))
        dropped.insert(original[at]);
    }
  }
  return dropped;
}

}  // namespace

bool may_redeclare_a_parameter(const Syntax& syntax, const Node& function,
                               const std::vector<Splice>& splices) {
  std::set<std::string_view> names;
  for (const Range& token : syntax.tokens_in({function.range.begin, function.children.back().range.begin})) {
    if (is_name(syntax.text(token))) names.insert(syntax.text(token));
  }
  return !std::ranges::includes(possible_declarations(pieces_of_body(syntax, function, {}), names),
                                possible_declarations(pieces_of_body(syntax, function, splices), names));
}

bool may_drop_a_last_use(const Syntax& syntax, const Node& function, const std::vector<Splice>& splices) {
  if (std::ranges::any_of(splices, [](const Splice& splice) {
        return splice.text.find_first_of("#\"") != std::string::npos || contains(splice.text, "/*") ||
               contains(splice.text, "//");
      }))
    return true;
  const Range body = function.children.back().range;
  const std::set<std::string_view> dropped =
      dropped_names(pieces_of_body(syntax, function, {}), pieces_of_body(syntax, function, splices));
  std::set<std::string_view> declared;
  std::set<std::string_view> used_elsewhere;
  for (const Range& token : syntax.tokens) {
    const std::string_view word = syntax.text(token);
    if (!dropped.contains(word) || body.holds(token)) continue;
    if (function.range.holds(token)) return true;
    const bool is_in_a_body = std::ranges::any_of(syntax.functions, [&](const Node& other) {
      return !other.children.empty() && other.children.back().range.holds(token);
    });
    (is_in_a_body ? used_elsewhere : declared).insert(word);
  }
  return !std::ranges::includes(used_elsewhere, declared);
}

}  // namespace reproof::scan
