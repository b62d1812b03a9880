#include "commands/authoring/guards.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof::authoring {
namespace {

/// Bounds the search for the end of a condition that has none.
constexpr size_t longest_header = 16384;

class GuardFinder {
 public:
  GuardFinder(std::string_view text, SourceLanguage language)
      : text_(text), language_(language), code_(mask_code(text, language)) {}

  [[nodiscard]] std::vector<Guard> all() const {
    std::vector<Guard> guards;
    for (size_t at = 0; at < code_.size(); ++at) {
      if (!guards.empty() && language_ == SourceLanguage::Shell && at < guards.back().end) continue;
      if (auto guard = guard_at(at)) guards.push_back(std::move(*guard));
    }
    return guards;
  }

 private:
  [[nodiscard]] std::string_view code(size_t begin, size_t end) const {
    return std::string_view(code_).substr(begin, end - begin);
  }
  [[nodiscard]] std::string_view text(size_t begin, size_t end) const {
    return text_.substr(begin, end - begin);
  }
  [[nodiscard]] bool has(size_t at, std::string_view part) const {
    return at < code_.size() && code(at, code_.size()).starts_with(part);
  }
  [[nodiscard]] bool has_word(size_t at, std::string_view word) const {
    return has(at, word) && (at == 0 || !is_word_byte(code_[at - 1])) &&
           !is_word_byte(code_[at + word.size()]);
  }
  [[nodiscard]] size_t skip_blanks(size_t at) const {
    return std::min(code_.find_first_not_of(" \t\n", at), code_.size());
  }
  /// The end of the code that comes before `at`.
  [[nodiscard]] size_t back_over(size_t at, std::string_view blanks = " \t\n") const {
    return code(0, at).find_last_not_of(blanks) + 1;
  }
  [[nodiscard]] bool follows(size_t at, std::string_view bytes) const {
    const size_t end = back_over(at, " \t");
    return contains(bytes, end == 0 ? "\n" : code(end - 1, end));
  }

  /// The first offset from `from` that `is_wanted` outside all brackets, unless a bracket closes first.
  template <class Predicate>
  [[nodiscard]] size_t find_outside(size_t from, const Predicate& is_wanted) const {
    int depth = 0;
    for (size_t at = from; at < code_.size() && at < from + longest_header && depth >= 0; ++at) {
      if (depth == 0 && is_wanted(at)) return at;
      if (contains("([{", code(at, at + 1))) ++depth;
      if (contains(")]}", code(at, at + 1))) --depth;
    }
    return npos;
  }
  [[nodiscard]] size_t find_token(size_t from, std::string_view token) const {
    return find_outside(from, [&](size_t at) { return has(at, token); });
  }
  [[nodiscard]] size_t after_init_statement(size_t begin, size_t end) const {
    const size_t semicolon = find_outside(begin, [&](size_t at) { return at >= end || has(at, ";"); });
    return semicolon < end ? semicolon + 1 : begin;
  }

  [[nodiscard]] std::optional<Guard> guard_at(size_t at) const {
    if (language_ == SourceLanguage::Shell) return shell_guard(at);
    if (!has_word(at, "if") || follows(at, "#.")) return std::nullopt;
    return parenthesised_guard(at);
  }

  /// `found`, for the condition `auto found = find()`.
  [[nodiscard]] std::string_view declared_name(size_t begin, size_t end) const {
    const size_t equals = code_.find('=', begin);
    if (language_ != SourceLanguage::Cpp || equals >= end || has(equals, "==")) return {};
    const size_t name_end = back_over(equals);
    size_t name = name_end;
    while (name > begin && is_word_byte(code_[name - 1])) --name;
    const std::string_view type = trim(code(begin, name));
    const bool is_type = !type.empty() && is_word_byte(type.front()) && !type.ends_with("->") &&
                         !type.ends_with("::") && type.find_first_of(".(") == npos;
    return is_type ? text(name, name_end) : "";
  }

  [[nodiscard]] std::optional<Guard> parenthesised_guard(size_t start) const {
    size_t open = skip_blanks(start + 2);
    if (has_word(open, "constexpr")) open = skip_blanks(open + std::string_view("constexpr").size());
    const size_t close = has(open, "(") ? find_token(open + 1, ")") : npos;
    if (close == npos) return std::nullopt;
    const size_t condition = after_init_statement(open + 1, close);
    const size_t begin = skip_blanks(condition);
    const size_t end = back_over(close);
    if (begin >= end) return std::nullopt;
    if (const std::string_view name = declared_name(condition, close); !name.empty()) {
      if (condition != open + 1) return Guard{start, close + 1};
      return Guard{start, close + 1, Rewrite{close, close, fmt::format("; {} && false", name)},
                   Rewrite{close, close, fmt::format("; !{}", name)}};
    }
    const std::string_view never = language_ == SourceLanguage::C ? "0" : "false";
    return Guard{start, close + 1, Rewrite{begin, end, fmt::format("({}) && {}", text(begin, end), never)},
                 Rewrite{begin, end, fmt::format("!({})", text(begin, end))}};
  }

  [[nodiscard]] std::optional<Guard> shell_guard(size_t at) const {
    if (contains(" \t\n;{", code(at, at + 1)) || !starts_command(at)) return std::nullopt;
    if (!has_word(at, "if") && !has_word(at, "elif")) return shell_list(at);
    const size_t begin = skip_blanks(code_.find('f', at) + 1);
    const size_t then =
        find_outside(begin, [&](size_t i) { return has_word(i, "then") && follows(i, ";\n"); });
    const size_t end = then == npos ? 0 : back_over(then, " \t\n;");
    if (end <= begin) return std::nullopt;
    return Guard{at,
                 end,
                 Rewrite{end, end, " && false"},
                 Rewrite{begin, end, fmt::format("! {{ {}; }}", text(begin, end))},
                 then + std::string_view("then").size(),
                 has(at, "if")};
  }

  [[nodiscard]] bool starts_command(size_t at) const {
    if (follows(at, "\n;")) return true;
    const std::string_view before = code(0, back_over(at, " \t"));
    return before.size() < at &&
           (before.ends_with('{') || before.ends_with(" then") || before.ends_with(" do"));
  }

  /// `test && act` or `test || act`. In a longer list, all before the last operator is the test.
  [[nodiscard]] std::optional<Guard> shell_list(size_t start) const {
    size_t last = npos;
    static_cast<void>(find_outside(start, [&](size_t at) {
      if (has(at, "&&") || has(at, "||")) last = at;
      if (has(at, "{") && last == npos && follows(at, ")")) return true;
      return has(at, ";") || (has(at, "\n") && !contains("&|", code(back_over(at) - 1, back_over(at))));
    }));
    if (last == npos) return std::nullopt;
    const bool is_and = has(last, "&&");
    return Guard{start,
                 last + 2,
                 Rewrite{last, last + 2, is_and ? "&& false &&" : "|| true ||"},
                 Rewrite{last, last + 2, is_and ? "||" : "&&"},
                 last + 2,
                 is_word_byte(code_[start])};
  }

  std::string_view text_;
  SourceLanguage language_;
  std::string code_;
};

}  // namespace

std::vector<Guard> find_guards(std::string_view text, SourceLanguage language) {
  return GuardFinder(text, language).all();
}

}  // namespace reproof::authoring
