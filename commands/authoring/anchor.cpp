#include "commands/authoring/anchor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/ascii.hpp"
#include "support/error.hpp"
#include "support/number.hpp"
#include "support/quoting.hpp"
#include "support/text.hpp"

namespace reproof::authoring {
namespace {

constexpr size_t most_context_lines = 40;

size_t offset_in(const SourceText& source, std::string_view part) {
  return static_cast<size_t>(part.data() - source.text().data());
}

std::string place_at(const SourceText& source, size_t offset) {
  return fmt::format("{}:{}", printable(source.source()->file), source.line_at(offset) + 1);
}

std::string_view line_of(const SourceText& source, const Location& location) {
  if (location.line > source.line_count())
    throw Error(
        fmt::format("{} has only {}", printable(location.file), counted(source.line_count(), "line")));
  return source.line(location.line - 1);
}

/// The text from `begin` to `end` if it is unique, or else the shortest with the fewest more lines that is.
std::string_view unique_anchor(SourceText& source, size_t begin, size_t end) {
  const auto is_usable = [&](std::string_view anchor) {
    return valid_utf8(anchor) == anchor && source.find(anchor, Overlap::Counts, 2).size() == 1;
  };
  const auto between = [&](size_t from, size_t to) {
    from = std::min(from, begin);
    return source.text().substr(from, std::max(to, end) - from);
  };
  if (is_usable(between(begin, end))) return between(begin, end);
  const size_t first = source.line_at(begin);
  const size_t last = source.line_at(end - 1);
  for (size_t more = 0; more <= most_context_lines; ++more) {
    std::string_view best;
    for (size_t above = 0; above <= std::min(more, first); ++above) {
      if (last + more - above >= source.line_count()) continue;
      const std::string_view bottom = source.line(last + more - above);
      const size_t from = offset_in(source, source.line(first - above));
      const size_t to = offset_in(source, bottom) + bottom.size();
      // The indent is kept only if nothing else tells two places apart.
      const std::string_view trimmed = trim(between(from, to));
      const size_t inner = offset_in(source, trimmed);
      for (const std::string_view anchor : {between(begin, to), between(from, end),
                                            between(inner, inner + trimmed.size()), between(from, to)}) {
        if ((best.empty() || trim(anchor).size() < trim(best).size()) && is_usable(anchor)) best = anchor;
      }
    }
    if (!best.empty()) return best;
  }
  throw Error(fmt::format("{}: no anchor is unique within {} lines, or the text there is not UTF-8",
                          place_at(source, begin), most_context_lines));
}

/// Takes in the blank before a word, so that the anchor does not match the end of a longer one.
size_t closed_start(const SourceText& source, size_t begin) {
  return begin > 0 && contains(" \t\n;", source.text().substr(begin - 1, 1)) ? begin - 1 : begin;
}

/// The anchor covers `subject`, and reaches at least from `begin` to `end`. One that stopped short of what
/// closes the subject would still match once that has grown, and its edit would then break the code in
/// another way.
NewCell cell_for(SourceText& source, std::string_view subject, size_t begin, size_t end,
                 const Rewrite& rewrite, std::string_view verb) {
  const std::string_view find = unique_anchor(source, begin, std::max(end, rewrite.end));
  std::string replace(find);
  replace.replace(rewrite.begin - offset_in(source, find), rewrite.end - rewrite.begin, rewrite.text);
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(subject)) lines.emplace_back(trim(line));
  constexpr size_t longest_name = 60;
  return {.name = fmt::format("{} {}", verb, shortened(join(lines, " "), longest_name)),
          .edit = {.file = source.source()->file, .find = std::string(find), .replace = replace}};
}

/// Takes a final ":12" off `text`.
std::optional<size_t> take_number(std::string& text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string::npos) return std::nullopt;
  const auto number = whole_number<size_t>(text.substr(colon + 1));
  if (number.value_or(0) == 0) return std::nullopt;
  text.resize(colon);
  return number;
}

}  // namespace

Location parse_location(const std::string& text) {
  std::string file = text;
  const auto last = take_number(file);
  const auto first = take_number(file);
  if (!last || file.empty())
    throw Error("name the guard as FILE:LINE, such as src/rules.c:12" +
                (text.empty() ? "" : ", not " + excerpt(text)));
  return first ? Location{file, *first, *last} : Location{file, *last};
}

NewCell break_guard(SourceText& source, const Guard& guard, Breakage breakage) {
  const bool removes = breakage == Breakage::Remove;
  const std::optional<Rewrite>& rewrite = removes ? guard.removed : guard.negated;
  if (!rewrite) {
    throw Error(fmt::format(
        "{}: this guard binds a name, so it cannot be {}; give the line's new text with --replace",
        place_at(source, guard.begin), removes ? "removed" : "negated"));
  }
  return cell_for(source, source.text().substr(guard.begin, guard.end - guard.begin),
                  guard.is_open_at_start ? closed_start(source, guard.begin) : guard.begin,
                  std::max(guard.end, guard.closed_at), *rewrite, removes ? "without" : "negated");
}

Guard guard_at(const fs::path& root, const SourceText& source, const Location& location) {
  const std::string_view line = line_of(source, location);
  const size_t start = offset_in(source, line);
  constexpr std::string_view way_out = "give the line's new text with --replace";
  const auto language = source_language_of(source.source()->file, source.text());
  if (!language)
    throw Error(
        fmt::format("guards are not recognised in files like {}; {}", printable(location.file), way_out));

  const std::vector<Guard> guards = guards_of(root, source, *language);
  const size_t point = start + std::min(std::max<size_t>(location.column, 1) - 1, line.size());
  const auto is_on_line = [&](const Guard& guard) {
    return guard.begin <= start + line.size() && guard.end > start;
  };
  auto found = std::ranges::find_if(
      guards, [&](const Guard& guard) { return is_on_line(guard) && guard.end > point; });
  if (found == guards.end()) found = std::ranges::find_if(guards, is_on_line);
  if (found != guards.end()) return *found;

  const auto nearest = std::ranges::min_element(guards, {}, [&](const Guard& guard) {
    const size_t other = source.line_at(guard.begin) + 1;
    return std::max(other, location.line) - std::min(other, location.line);
  });
  throw Error(fmt::format(
      "{}: there is no guard in {}; {}{}", place_at(source, start), excerpt(trim(line)),
      guards.empty() ? "" : "the nearest is " + place_at(source, nearest->begin) + ", or ", way_out));
}

NewCell replace_line(SourceText& source, const Location& location, const std::string& replacement) {
  const std::string_view line = trim(line_of(source, location));
  if (line.empty())
    throw Error(fmt::format("line {} of {} is blank", location.line, printable(location.file)));
  const size_t begin = offset_in(source, line);
  const size_t end = begin + line.size();
  const size_t line_end = source.text().find('\n', end);
  const bool is_closed = contains(";{}:", line.substr(line.size() - 1)) || line_end == std::string_view::npos;
  return cell_for(source, line, is_word_byte(line.front()) ? closed_start(source, begin) : begin,
                  is_closed ? end : line_end + 1, {begin, end, replacement},
                  replacement.empty() ? "without" : "changed");
}

}  // namespace reproof::authoring
