#pragma once
// Small steps for taking a line apart. Each `eat` advances `text` only if it returns true.

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "support/text.hpp"

namespace reproof::output {

using Words = std::initializer_list<std::string_view>;
inline constexpr size_t npos = std::string_view::npos;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_word(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool has_any_char(std::string_view text, std::string_view chars) {
  return text.find_first_of(chars) != npos;
}

inline bool is_any(std::string_view text, Words words) {
  return std::ranges::find(words, text) != words.end();
}
/// Nearly every line fails every test at its first byte, so these two spare the call to memcmp.
inline bool opens(std::string_view text, std::string_view word) {
  return !text.empty() && text.front() == word.front() && text.starts_with(word);
}
inline bool closes(std::string_view text, std::string_view word) {
  return !text.empty() && text.back() == word.back() && text.ends_with(word);
}
inline bool starts_with_any(std::string_view text, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return opens(text, word); });
}
inline bool ends_with_any(std::string_view text, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return closes(text, word); });
}
inline bool contains_any(std::string_view text, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return contains(text, word); });
}

inline bool eat(std::string_view& text, std::string_view prefix) {
  if (!opens(text, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}
inline bool eat_any(std::string_view& text, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return eat(text, word); });
}
template <class Predicate>
bool eat_while(std::string_view& text, Predicate wanted) {
  const auto count = static_cast<size_t>(std::ranges::find_if_not(text, wanted) - text.begin());
  text.remove_prefix(count);
  return count > 0;
}
inline bool eat_digits(std::string_view& text) { return eat_while(text, is_digit); }
inline bool eat_blanks(std::string_view& text) { return eat_while(text, is_blank); }

/// Eats `file:12: `, `file:12:3: ` or `file(12): `.
inline bool eat_location(std::string_view& text) {
  const size_t end = text.find(": ");
  if (end == npos || end < 3) return false;
  const std::string_view place = text.substr(0, text[end - 1] == ')' ? end - 1 : end);
  const size_t before = place.find_last_not_of("0123456789");
  if (before == npos || before + 1 == place.size() || !contains(":(,", place.substr(before, 1))) return false;
  text.remove_prefix(end + 2);
  return true;
}

inline std::string_view before(std::string_view text, std::string_view part) {
  return text.substr(0, text.find(part));
}

/// A line made of one character, such as a reporter draws.
inline bool is_rule(std::string_view text, char c) {
  return text.size() >= 20 && text.find_first_not_of(c) == npos;
}

}  // namespace reproof::output
