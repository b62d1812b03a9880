#include "reports/formats/annotations.hpp"

#include <fmt/format.h>

#include "reports/digest.hpp"
#include "reports/formats/worst_first.hpp"
#include "reports/terminal.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// GitHub shows no more for one step.
constexpr std::size_t most_per_level = 10;

std::string_view command_for(Level level) {
  switch (level) {
    case Level::Failure:
      return "error";
    case Level::Warning:
      return "warning";
    case Level::Note:
      return "notice";
  }
  return "error";
}

std::string encoded(std::string_view harmless_lines) {
  return replace_all(replace_all(harmless_lines, "%", "%25"), "\n", "%0A");
}

std::string property(std::string_view text) {
  return replace_all(replace_all(encoded(harmless(text)), ":", "%3A"), ",", "%2C");
}

/// Its properties, each followed by a comma.
std::string place_of(const Report& report, const std::string& file) {
  return file.empty() ? "" : fmt::format("file={},", property(repository_path(report, file)));
}

std::string place_of(const Report& report, const CellResult& cell) {
  if (!cell.line) return place_of(report, cell.fixture.empty() ? cell.file : cell.fixture);
  const std::string file = place_of(report, cell.file);
  if (!cell.place) return fmt::format("{}line={},", file, *cell.line);
  const Position start = cell.place->start;
  const Position end = cell.place->end;
  // GitHub takes columns only within one line.
  if (start.line != end.line)
    return fmt::format("{}line={},endLine={},", file, start.line, end.column == 1 ? end.line - 1 : end.line);
  return fmt::format("{}line={},col={},endLine={},endColumn={},", file, start.line, start.column, end.line,
                     end.column);
}

std::string annotation(Level level, const std::string& place, std::string_view title,
                       std::string_view harmless_lines) {
  constexpr std::size_t longest_title = 200;
  return fmt::format("::{} {}title={}::{}\n", command_for(level), place,
                     property(shortened(title, longest_title)), encoded(harmless_lines));
}

}  // namespace

std::string render_annotations(const Report& report) {
  const ExitCode code = exit_code(report);
  const std::vector<Remark> remarks = remarks_on(report);
  const std::vector<const CellResult*> cells = worst_first(report);
  std::string text;
  for (const Level level : {Level::Failure, Level::Warning, Level::Note}) {
    std::vector<std::string> lines;
    for (const Remark& remark : remarks) {
      if (remark.level != level || remark.topic == Remark::Topic::Notice) continue;
      lines.push_back(annotation(level, place_of(report, remark.file), title_of(remark.topic),
                                 harmless_excerpt(remark.text)));
    }
    for (const CellResult* cell : cells) {
      if (level_of(standing_of(*cell, code)) != level) continue;
      lines.push_back(annotation(level, place_of(report, *cell), verdict_phrase(*cell) + ": " + cell->name,
                                 explanation(*cell)));
    }
    if (lines.size() > most_per_level) {
      const std::size_t more = lines.size() - most_per_level + 1;
      lines.resize(most_per_level);
      lines.back() = annotation(level, "", "reproof", fmt::format("{} more are in this step's log", more));
    }
    text += join(lines, "");
  }
  return text;
}

}  // namespace reproof
