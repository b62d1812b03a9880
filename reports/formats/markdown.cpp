#include "reports/formats/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/digest.hpp"
#include "reports/formats/markdown_text.hpp"
#include "support/commit_id.hpp"
#include "support/text.hpp"

// Untrusted text appears only in code spans and fenced blocks, and never in a table. There no markup, link,
// mention or emoji is read.

namespace reproof {
namespace {

/// Each section has its own room in bytes, so that none crowds out another. A comment on GitHub holds 65,536.
constexpr std::size_t room_for_findings = 28'000;
constexpr std::size_t room_for_remarks = 7'000;
constexpr std::size_t room_for_others = 2'500;
constexpr std::size_t longest_block = 2'500;

std::string code(std::string_view untrusted) { return markdown_code(harmless_excerpt(untrusted, 1)); }

/// Indented, to belong to a list item.
std::string block(std::string_view language, std::string_view harmless_lines) {
  if (harmless_lines.empty()) return "";
  const std::string fenced = markdown_block(language, shortened(harmless_lines, longest_block));
  return "  " + replace_all(fenced, "\n", "\n  ") + "\n";
}

std::string remark_section(std::string_view heading, const std::vector<Remark>& remarks, Level level) {
  MarkdownList list(level == Level::Note ? room_for_others : room_for_remarks);
  for (const Remark& remark : remarks) {
    if (remark.level != level) continue;
    const std::string_view text = remark.text;
    const std::size_t first_end = std::min(text.find('\n'), text.size());
    list.add(
        [&] { return fmt::format("**{}:** {}", title_of(remark.topic), code(text.substr(0, first_end))); },
        [&] { return block("text", harmless_excerpt(text.substr(std::min(first_end + 1, text.size())))); });
  }
  return list.section(heading);
}

std::string_view heading_for(Standing standing) {
  switch (standing) {
    case Standing::Failed:
      return "Needs action";
    case Standing::Inherited:
      return "Inherited from base";
    case Standing::Tolerated:
      return "Tolerated findings";
    case Standing::Accepted:
      return "Accepted";
    case Standing::NoEvidence:
      return "No evidence either way";
    case Standing::NotRun:
      return "Not run";
    case Standing::Ignored:
      return "Ignored";
    case Standing::Passed:
      return "As expected";
  }
  return "";
}

std::string line_for(const CellResult& cell) {
  std::string line = fmt::format("**{}** {}", verdict_phrase(cell), code(cell.name));
  // A generated mutant's name opens with its place.
  if (!cell.origin && !cell.file.empty())
    line += " in " + code(cell.line ? fmt::format("{}:{}", cell.file, *cell.line) : cell.file);
  if (cell.verdict == Verdict::Killed && !cell.why.empty()) line += ": " + code(cell.why);
  return line;
}

std::string cell_section(const Report& report, Standing standing) {
  const ExitCode run = exit_code(report);
  // Only a failed run has failed cells, and only a passed one has tolerated ones.
  const bool is_main = standing == Standing::Failed || standing == Standing::Tolerated;
  MarkdownList list(is_main ? room_for_findings : room_for_others);
  for (const CellResult& cell : report.cells) {
    if (standing_of(cell, run) != standing) continue;
    list.add([&] { return line_for(cell); },
             [&] {
               return is_main ? block("diff", harmless_excerpt(cell.diff)) + block("text", explanation(cell))
                              : "";
             });
  }
  return list.section(heading_for(standing));
}

}  // namespace

std::string render_markdown(const Report& report) {
  const std::vector<Remark> remarks = remarks_on(report);
  const bool has_warning = std::ranges::count(remarks, Level::Warning, &Remark::level) > 0;
  const char* sign = exit_code(report) != ExitCode::Ok     ? "❌"
                     : has_warning || !is_complete(report) ? "⚠️"
                                                           : "✅";
  std::string text = fmt::format("## {} reproof: {}\n\n{}\n", sign, headline(report), totals(report));
  text += remark_section("Why the run failed", remarks, Level::Failure);
  text += cell_section(report, Standing::Failed);
  text += remark_section("To review", remarks, Level::Warning);
  for (const Standing standing :
       {Standing::Tolerated, Standing::Inherited, Standing::NoEvidence, Standing::NotRun})
    text += cell_section(report, standing);
  text += remark_section("Notes", remarks, Level::Note);

  std::string folded = cell_section(report, Standing::Accepted) + cell_section(report, Standing::Passed) +
                       cell_section(report, Standing::Ignored);
  if (!folded.empty()) text += "\n<details><summary>The other cells</summary>\n" + folded + "\n</details>\n";
  if (report.revision) {
    text += fmt::format("\nRevision {}{}.\n", code(abbreviated(*report.revision)),
                        report.uncommitted ? " with uncommitted changes" : "");
  }
  return text;
}

}  // namespace reproof
