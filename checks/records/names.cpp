#include "checks/records/names.hpp"

#include <string>

#include "checks/records/line_steps.hpp"
#include "checks/records/load_errors.hpp"

namespace reproof::output {
namespace {

bool is_time_unit(std::string_view word) {
  return is_any(word, {"ns", "us", "µs", "μs", "ms", "s", "sec", "secs", "second", "seconds", "m", "min"});
}

bool is_duration(std::string_view text) {
  if (!eat_digits(text)) return false;
  eat_while(text, [](char c) { return is_digit(c) || c == '.' || c == ','; });
  eat_blanks(text);
  return is_time_unit(text);
}

}  // namespace

Hash hash_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

Hash shape_of(std::string_view text) {
  const auto in_token = [](char c) {
    return is_word(c) || c == '.' || c == '/' || c == '-' || (c & 0x80) != 0;
  };
  Hash shape = 14695981039346656037U;
  bool after_number = false;
  while (!text.empty()) {
    if (eat_blanks(text)) continue;
    std::string_view token = text;
    if (!eat_while(text, in_token)) text.remove_prefix(1);
    token.remove_suffix(text.size());
    const bool varies = std::ranges::any_of(token, [](char c) { return is_digit(c) || c == '/'; });
    if (after_number && (varies || token == "," || is_time_unit(token))) continue;
    shape = shape * 1099511628211U + (varies ? 1 : hash_of(token));
    after_number = varies;
  }
  return shape;
}

std::string_view without_timing(std::string_view text) {
  if (ends_with_any(text, {")", "]"})) {
    const size_t open = text.find_last_of("([");
    const bool timed = open != npos && is_duration(text.substr(open + 1, text.size() - open - 2));
    return timed && text.substr(0, open).ends_with(' ') ? trim(text.substr(0, open)) : text;
  }
  if (!text.ends_with("ms")) return text;
  if (contains(text, " # time=")) return before(text, " # time=");
  const size_t space = text.rfind(' ');
  return space != npos && is_duration(text.substr(space + 1)) ? trim(text.substr(0, space)) : text;
}

bool opens_details(std::string_view rest) {
  if (rest.empty()) return true;
  if (!is_blank(rest.front())) return is_any(rest, {":", "."}) || starts_with_any(rest, {": ", "; "});
  return starts_with_any(rest, {"\t", "  ", " - ", " -- ", " -> ", " => ", " — ", " – ", " → ", " : ",
                                " :: ", " (", " [", " {", " # ", " | "});
}

std::string_view name_part(std::string_view text) {
  size_t end = std::min<size_t>(1, text.size());
  while (!opens_details(text.substr(end))) ++end;
  return text.substr(0, end);
}

std::string_view last_component(std::string_view name) {
  const std::string_view path = before(name, "[");
  const size_t separator = path.find_last_of(".:");
  return separator == npos || contains(path, " ") ? name : name.substr(separator + 1);
}

bool same_check(std::string_view a, std::string_view b) {
  if (last_component(a) != last_component(b)) return false;
  const auto dotted = [](std::string_view name) {
    return "." + replace_all(replace_all(replace_all(name, ".py::", "."), "::", "."), "/", ".");
  };
  const std::string first = dotted(a);
  const std::string second = dotted(b);
  return first.ends_with(second) || second.ends_with(first);
}

bool inside_file_name(std::string_view text, Span span) {
  if (contains(text.substr(span.at, span.size), " ")) return false;
  const std::string_view rest = text.substr(span.end(), 256);
  return ends_with_any(rest.substr(0, rest.find_first_of(" \t:,)'\"")),
                       {".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx", ".py", ".rs", ".go", ".c",
                        ".cc", ".cpp", ".h", ".hpp", ".o", ".sh", ".json"});
}

MatchQuality quality_in_qualified(std::string_view name, Span label) {
  const std::string_view left = name.substr(0, label.at);
  const std::string_view right = name.substr(label.end());
  // A check's sections, subtests and parameters belong to it.
  const bool ends_name = right.empty() || starts_with_any(right, {" > ", "/", "[", " (line "});
  if (left.empty() && ends_name) return MatchQuality::Whole;
  const bool opens_component = left.empty() || ends_with_any(left, {".", "::", "/", " > ", ".rs - "});
  return opens_component && ends_name ? MatchQuality::Component : MatchQuality::Part;
}

MatchQuality quality_in_prose(std::string_view text, Span label) {
  // A script's path is read alike on the console and in a JUnit file.
  if (label.at != 0 && label.end() == without_timing(text).size() && names_a_script(text))
    return quality_in_qualified(without_timing(text), label);
  if (label.at != 0) return MatchQuality::Part;
  if (label.size >= without_timing(text).size()) return MatchQuality::Whole;
  const std::string_view rest = without_timing(text).substr(label.size);
  const bool measures_something = opens_details(rest) && std::ranges::any_of(rest, is_digit);
  return measures_something ? MatchQuality::Component : MatchQuality::Part;
}

}  // namespace reproof::output
