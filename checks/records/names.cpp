#include "checks/records/names.hpp"

#include <algorithm>
#include <set>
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

size_t shared_length(std::string_view a, std::string_view b) {
  return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

/// Of the lost passes under `name`, the first that is most like the failure. Empty if there is none.
std::string_view pass_replaced_by(std::string_view failure, std::string_view name,
                                  const std::vector<std::string>& passed_before,
                                  const std::vector<std::string>& passed_now) {
  std::multiset<std::string_view> kept;
  for (const std::string& pass : passed_now) {
    if (pass.starts_with(name)) kept.insert(pass);
  }
  std::string_view likest;
  for (const std::string& pass : passed_before) {
    if (pass.starts_with(name) && !kept.extract(pass) &&
        shared_length(failure, pass) > shared_length(failure, likest))
      likest = pass;
  }
  return likest;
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

std::string_view known_name_in(std::string_view red_check, const std::vector<std::string>& passed) {
  size_t longest = 0;
  for (const std::string_view pass : passed) {
    for (const std::string_view name : {pass, before(pass, " [")}) {
      if (red_check.starts_with(name) && contains(" :,", red_check.substr(name.size(), 1)))
        longest = std::max(longest, name.size());
    }
  }
  return red_check.substr(0, longest);
}

std::string_view label_for(std::string_view failure, const std::vector<std::string>& passed_before,
                           const std::vector<std::string>& passed_now) {
  const std::string_view name =
      failure.substr(0, std::max(name_part(failure).size(), known_name_in(failure, passed_before).size()));
  const std::string_view own = pass_replaced_by(failure, name, passed_before, passed_now);
  if (own.empty()) return name;
  // A failure with details counts only if one of the passes that fit the label best is lost.
  const auto names_own_pass = [&](std::string_view label) {
    const Span span{.size = label.size()};
    return std::ranges::none_of(passed_before, [&](std::string_view pass) {
      return pass.starts_with(label) && quality_in_prose(pass, span) < quality_in_prose(own, span);
    });
  };
  const auto ends_a_word = [&](size_t end) {
    const auto goes_on = [&](std::string_view text) { return end < text.size() && is_word(text[end]); };
    return failure[end - 1] == ']' || (is_word(failure[end - 1]) && !goes_on(failure) && !goes_on(own) &&
                                       !failure.substr(end).starts_with(']'));
  };
  if (names_own_pass(name)) return name;
  // What both lines share is the expected value, which no mutant changes.
  for (size_t end = shared_length(failure, own); end > name.size(); --end) {
    if (ends_a_word(end) && names_own_pass(failure.substr(0, end))) return failure.substr(0, end);
  }
  return failure;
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
