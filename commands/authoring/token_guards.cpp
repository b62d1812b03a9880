#include "commands/authoring/token_guards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "support/ascii.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof::authoring {
namespace {

/// Each is a view of one text.
using Tokens = std::span<const std::string_view>;

/// Around a string of several lines.
constexpr std::string_view long_quote = R"(""")";

size_t begin_in(std::string_view text, std::string_view token) {
  return static_cast<size_t>(token.data() - text.data());
}

size_t end_in(std::string_view text, std::string_view token) { return begin_in(text, token) + token.size(); }

bool is_among(std::string_view token, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, token) > 0;
}

/// As the line writes them, up to any comment.
std::vector<std::string_view> as_written(std::string_view line, const std::vector<ShellToken>& words,
                                         std::string_view comment) {
  std::vector<std::string_view> tokens;
  size_t begin = 0;
  for (const ShellToken& token : words) {
    const std::string_view written = trim(line.substr(begin, token.end - begin));
    if (written.starts_with(comment)) break;
    if (!written.empty()) tokens.push_back(written);
    begin = token.end;
  }
  return tokens;
}

/// The index of the first token that `is_wanted` outside all brackets. Nothing if a bracket closes first.
template <class Predicate>
std::optional<size_t> find_outside(Tokens tokens, const Predicate& is_wanted) {
  constexpr size_t longest_header = 4096;
  int depth = 0;
  for (size_t at = 0; at < std::min(tokens.size(), longest_header) && depth >= 0; ++at) {
    if (depth == 0 && is_wanted(at)) return at;
    if (is_among(tokens[at], {"(", "{", "[["})) ++depth;
    if (is_among(tokens[at], {")", "}", "]]"})) --depth;
  }
  return std::nullopt;
}

std::optional<size_t> find_token(Tokens tokens, std::string_view wanted) {
  return find_outside(tokens, [&](size_t at) { return tokens[at] == wanted; });
}

/// `found`, for the condition `auto found = find()`.
std::string_view declared_name(Tokens condition) {
  const size_t equals = find_token(condition, "=").value_or(0);
  if (equals < 2 || !is_word_byte(condition[0].front()) || !is_word_byte(condition[equals - 1].front()))
    return {};
  const Tokens type = condition.first(equals - 1);
  const bool is_member = is_among(type.back(), {".", "->", "::"});
  return is_member || std::ranges::count(type, "(") > 0 ? std::string_view() : condition[equals - 1];
}

/// `tokens` start at an `if`.
std::optional<Guard> parenthesised_guard(std::string_view text, Tokens tokens, SourceLanguage language) {
  const size_t open = tokens.size() > 1 && tokens[1] == "constexpr" ? 2 : 1;
  if (open >= tokens.size() || tokens[open] != "(") return std::nullopt;
  const Tokens rest = tokens.subspan(open + 1);
  const Tokens inner = rest.first(find_token(rest, ")").value_or(0));
  const std::optional<size_t> init_end = find_token(inner, ";");
  const Tokens condition = inner.subspan(init_end ? *init_end + 1 : 0);
  if (condition.empty()) return std::nullopt;
  const size_t close = begin_in(text, rest[inner.size()]);
  Guard guard{begin_in(text, tokens[0]), close + 1};
  if (const std::string_view name = declared_name(condition); !name.empty()) {
    if (init_end) return guard;
    guard.removed = {close, close, fmt::format("; {} && false", name)};
    guard.negated = {close, close, fmt::format("; !{}", name)};
    return guard;
  }
  const size_t begin = begin_in(text, condition.front());
  const size_t end = end_in(text, condition.back());
  const std::string_view test = text.substr(begin, end - begin);
  guard.removed = {begin, end,
                   fmt::format("({}) && {}", test, language == SourceLanguage::C ? "0" : "false")};
  guard.negated = {begin, end, fmt::format("!({})", test)};
  return guard;
}

bool ends_command(std::string_view token) { return is_among(token, {";", "\n"}); }

/// `tokens` start at an `if` or `elif`.
std::optional<Guard> shell_if(std::string_view text, Tokens tokens) {
  const auto then = find_outside(
      tokens, [&](size_t at) { return at > 2 && tokens[at] == "then" && ends_command(tokens[at - 1]); });
  if (!then) return std::nullopt;
  size_t last = *then - 1;
  while (last > 1 && ends_command(tokens[last])) --last;
  const size_t begin = begin_in(text, tokens[1]);
  const size_t end = end_in(text, tokens[last]);
  return Guard{begin_in(text, tokens[0]),
               end,
               Rewrite{end, end, " && false"},
               Rewrite{begin, end, fmt::format("! {{ {}; }}", text.substr(begin, end - begin))},
               end_in(text, tokens[*then]),
               tokens[0] == "if"};
}

/// `test && act` or `test || act`. In a longer list, all before the last operator is the test.
std::optional<Guard> shell_list(std::string_view text, Tokens tokens) {
  std::string_view last;
  find_outside(tokens, [&](size_t at) {
    if (is_among(tokens[at], {"&&", "||"})) last = tokens[at];
    const bool opens_function = tokens[at] == "{" && last.empty() && at > 0 && tokens[at - 1] == ")";
    return opens_function || ends_command(tokens[at]);
  });
  if (last.empty()) return std::nullopt;
  const size_t begin = begin_in(text, last);
  const size_t end = end_in(text, last);
  return Guard{begin_in(text, tokens[0]),
               end,
               Rewrite{begin, end, last == "&&" ? "&& false &&" : "|| true ||"},
               Rewrite{begin, end, last == "&&" ? "||" : "&&"},
               end,
               is_word_byte(tokens[0].front())};
}

/// The word that ends the here-document which these open, or nothing.
std::string document_end(const std::vector<ShellToken>& words) {
  for (size_t at = 0; at < words.size() && !words[at].text.starts_with('#'); ++at) {
    const std::string& word = words[at].text;
    const size_t arrows = word.find("<<");
    if (arrows == word.npos) continue;
    const size_t begin = word.find_first_not_of('-', arrows + 2);
    return begin != word.npos ? word.substr(begin) : at + 1 < words.size() ? words[at + 1].text : "";
  }
  return "";
}

}  // namespace

std::vector<scan::Range> words_of_code(std::string_view text) {
  const auto past = [&](std::string_view closer, size_t from) {
    return std::min(text.find(closer, from), text.size() - closer.size()) + closer.size();
  };
  std::vector<scan::Range> ranges;
  for (size_t next = 0; next < text.size();) {
    const std::string_view line = text.substr(next, text.find('\n', next) - next);
    next += line.size() + 1;
    // To a shell, '\'' is not closed.
    const std::string unescaped = replace_all(replace_all(line, "\\\\", "__"), "\\'", "__");
    for (const std::string_view token : as_written(line, shell_tokens(unescaped, "(){};*&"), "//")) {
      const size_t begin = begin_in(text, token);
      const size_t end = end_in(text, token);
      if (text.substr(end - 1).starts_with("/*")) {
        if (token.size() > 1) ranges.push_back({begin, end - 1});
        next = past("*/", end + 1);
        break;
      }
      if (const size_t quotes = text.substr(begin, token.size() + 2).find(long_quote);
          quotes < token.size()) {
        next = past(long_quote, begin + quotes + long_quote.size());
        ranges.push_back({begin, next});
        break;
      }
      ranges.push_back({begin, end});
    }
  }
  return ranges;
}

std::vector<Guard> parenthesised_guards(std::string_view text, const std::vector<scan::Range>& ranges,
                                        SourceLanguage language) {
  std::vector<std::string_view> tokens;
  tokens.reserve(ranges.size());
  for (const scan::Range& range : ranges) tokens.push_back(text.substr(range.begin, range.end - range.begin));
  std::vector<Guard> guards;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] != "if" || (at > 0 && tokens[at - 1] == "#")) continue;
    if (auto guard = parenthesised_guard(text, Tokens(tokens).subspan(at), language))
      guards.push_back(std::move(*guard));
  }
  return guards;
}

std::vector<Guard> shell_guards(std::string_view text) {
  std::vector<std::string_view> tokens;
  const std::vector<std::string_view> lines = split_lines(text);
  for (auto next = lines.begin(); next != lines.end();) {
    const std::string_view line = *next++;
    const bool goes_on = line.ends_with('\\');
    const std::vector<ShellToken> words =
        shell_tokens(line.substr(0, line.size() - (goes_on ? 1 : 0)), ";&|()");
    std::ranges::copy(as_written(line, words, "#"), std::back_inserter(tokens));
    if (!goes_on && !tokens.empty() && !is_among(tokens.back(), {"&&", "||", "|"}) &&
        end_in(text, line) < text.size())
      tokens.push_back(text.substr(end_in(text, line), 1));
    // A shift looks the same, but no line ends it.
    if (const std::string end = document_end(words); !end.empty()) {
      const auto last =
          std::find_if(next, lines.end(), [&](std::string_view one) { return trim(one) == end; });
      if (last != lines.end()) next = last + 1;
    }
  }
  const auto precedes_command = [](std::string_view token) {
    return ends_command(token) || is_among(token, {"{", "then", "else", "do"});
  };
  std::vector<Guard> guards;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (precedes_command(tokens[at]) || (at > 0 && !precedes_command(tokens[at - 1])) ||
        (!guards.empty() && begin_in(text, tokens[at]) < guards.back().end))
      continue;
    const Tokens rest = Tokens(tokens).subspan(at);
    if (auto guard = is_among(tokens[at], {"if", "elif"}) ? shell_if(text, rest) : shell_list(text, rest))
      guards.push_back(std::move(*guard));
  }
  return guards;
}

}  // namespace reproof::authoring
