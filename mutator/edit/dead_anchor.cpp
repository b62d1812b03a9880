#include "mutator/edit/dead_anchor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "support/quoting.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

bool holds(SourceText& source, std::string_view text) {
  return !source.find(text, Overlap::Counts, 1).empty();
}

/// The few lines that share the rarest runs of `run` bytes with `wanted`.
std::vector<size_t> likely_lines(SourceText& source, std::string_view wanted, size_t run) {
  constexpr size_t most_hits = 32;
  constexpr size_t most_runs = 16;
  constexpr size_t most_lines = 8;
  std::vector<std::vector<size_t>> hits;
  for (size_t at = 0; at + run <= wanted.size(); ++at) {
    auto offsets = source.find(wanted.substr(at, run), Overlap::Skipped, most_hits);
    if (!offsets.empty()) hits.push_back(std::move(offsets));
  }
  std::ranges::sort(hits, {}, [](const auto& offsets) { return std::pair(offsets.size(), offsets.front()); });
  hits.resize(std::min(hits.size(), most_runs));
  std::map<size_t, double> votes;
  for (const auto& offsets : hits) {
    for (const size_t offset : offsets)
      votes[source.line_at(offset)] += 1.0 / static_cast<double>(offsets.size());
  }
  std::vector<size_t> lines;
  lines.reserve(votes.size());
  for (const auto& vote : votes) lines.push_back(vote.first);
  std::ranges::sort(lines, {}, [&](size_t line) { return std::pair(-votes.at(line), line); });
  lines.resize(std::min(lines.size(), most_lines));
  return lines;
}

/// Edit distance to the closest part of `line`, since an anchor is often less than a line.
size_t distance_within(std::string_view line, std::string_view wanted) {
  std::vector<size_t> row(line.size() + 1);
  for (const char c : wanted) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t substituted = diagonal + (c == line[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({substituted, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return std::ranges::min(row);
}

std::optional<size_t> most_similar_line(SourceText& source, std::string_view wanted) {
  constexpr size_t longest_compared = 400;
  wanted = wanted.substr(0, longest_compared / 2);
  auto lines = likely_lines(source, wanted, TextIndex::gram);
  if (lines.empty()) lines = likely_lines(source, wanted.substr(0, 16), 2);
  std::optional<size_t> best;
  size_t least = wanted.size();
  for (const size_t line : lines) {
    const size_t distance = distance_within(trim(source.line(line)).substr(0, longest_compared), wanted);
    if (!best || distance < least) {
      best = line;
      least = distance;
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

std::string fix_for(std::string_view text, std::string_view find) {
  if (std::ranges::all_of(find, [](unsigned char byte) { return byte < 0x80; }))
    return "copy the text from the file again";
  if (valid_utf8(text) != text) return "the file is not UTF-8, so anchor on its ASCII text";
  return "copy the text from the file again, since accents, quotes and spaces that look alike can differ";
}

}  // namespace

std::string explain_dead_anchor(SourceText& source, std::string_view find) {
  const std::string_view text = source.text();
  if (text.empty()) return "the file is empty";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    return "the file is UTF-16, and anchors are matched as UTF-8 bytes; save it as UTF-8";
  }
  const std::string fix = fix_for(text, find);
  const std::string place = nearest_place(source, find);
  return place.empty() ? fix : place + "; " + fix;
}

}  // namespace reproof
