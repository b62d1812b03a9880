#include "mutator/dead_anchor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "mutator/quoting.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

bool holds(SourceText& source, std::string_view text) {
  return !source.find(text, Overlap::Counts, 1).empty();
}

size_t pair_at(std::string_view text, size_t at) {
  return (static_cast<unsigned char>(text[at]) * 61U + static_cast<unsigned char>(text[at + 1])) % 4096;
}

/// The line that has most of the byte pairs of `wanted`, and least else. Edit distance would cost a factor
/// of the line's length more.
std::optional<size_t> most_similar_line(const SourceText& source, std::string_view wanted) {
  // For each pair of `wanted`, 1 + the last line that was credited with it; 0 for any other pair.
  std::vector<size_t> credited(4096);
  size_t pairs = 0;
  for (size_t i = 0; i + 1 < wanted.size(); ++i) {
    if (std::exchange(credited[pair_at(wanted, i)], std::string::npos) == 0) ++pairs;
  }
  std::optional<size_t> best;
  double best_score = 0;
  for (size_t index = 0, count = source.line_count(); index < count; ++index) {
    const std::string_view line = trim(source.line(index));
    size_t shared = 0;
    for (size_t i = 0; i + 1 < line.size(); ++i) {
      size_t& last = credited[pair_at(line, i)];
      if (last != 0 && std::exchange(last, index + 1) != index + 1) ++shared;
    }
    // An anchor is often only part of its line, so the rest of the line weighs little.
    const double score = static_cast<double>(shared) / static_cast<double>(8 * pairs + line.size() + 1);
    if (score > best_score) {
      best_score = score;
      best = index;
    }
  }
  return best;
}

/// For an anchor whose lines are all in the file, but not together or not so indented.
std::string first_difference(SourceText& source, std::string_view find) {
  const size_t indent = find.find_first_not_of(" \t\n\v\f\r");
  if (indent == std::string_view::npos) return {};
  const std::string_view body = find.substr(indent);
  size_t matched = 1;
  for (size_t too_long = body.size() + 1; matched + 1 < too_long;) {
    const size_t middle = (matched + too_long) / 2;
    (holds(source, body.substr(0, middle)) ? matched : too_long) = middle;
  }
  const size_t start = source.find(body.substr(0, matched), Overlap::Counts, 1).at(0);
  const bool only_indent_differs = matched == body.size();
  const size_t line =
      std::min(source.line_at(start + (only_indent_differs ? 0 : matched)), source.line_count() - 1);
  const std::string_view agreed = find.substr(0, indent + (only_indent_differs ? 0 : matched));
  const std::string_view wanted = split(find, '\n').at(static_cast<size_t>(std::ranges::count(agreed, '\n')));
  return fmt::format("the nearest is line {}, {}, where the anchor has {}", line + 1,
                     excerpt(source.line(line)), excerpt(wanted));
}

std::string nearest_place(SourceText& source, std::string_view find) {
  for (const std::string_view line : split(find, '\n')) {
    const std::string_view wanted = trim(line);
    if (wanted.empty() || holds(source, wanted)) continue;
    const auto similar = most_similar_line(source, wanted);
    if (!similar) return "no line resembles " + excerpt(wanted);
    return fmt::format("the nearest is line {}, {}, where the anchor has {}", *similar + 1,
                       excerpt(trim(source.line(*similar))), excerpt(wanted));
  }
  return first_difference(source, find);
}

}  // namespace

std::string explain_dead_anchor(SourceText& source, std::string_view find) {
  const std::string_view text = source.text();
  if (text.empty()) return "the file is empty";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return "the file is UTF-16, and anchors are matched as UTF-8 bytes; save it as UTF-8";
  }
  const bool is_ascii = std::ranges::all_of(find, [](unsigned char byte) { return byte < 0x80; });
  const std::string fix = !is_ascii && valid_utf8(text) != text
                              ? "the file is not UTF-8, so anchor on its ASCII text"
                              : "copy the text from the file again";
  const std::string place = nearest_place(source, find);
  return place.empty() ? fix : place + "; " + fix;
}

}  // namespace reproof
