#include "commands/regress/render.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/formats/junit_writer.hpp"
#include "reports/formats/markdown_text.hpp"
#include "support/commit_id.hpp"
#include "support/text.hpp"

namespace reproof::regress {
namespace {

using Ink = Terminal::Ink;

std::string one_line(std::string_view untrusted) {
  constexpr std::size_t longest = 600;
  return harmless(shortened(untrusted, longest));
}

/// It holds no untrusted text.
std::string headline(const Result& result) {
  if (!result.complete) return "Not proven: the run was cut short";
  if (exit_code(result) == ExitCode::Ok)
    return "Proven: the new test fails at base and passes at head, and nothing blocks";
  const auto blocking = static_cast<std::size_t>(std::ranges::count_if(result.rows, &Row::blocks));
  return "Not proven: " + counted(blocking, "required check") + " did not pass";
}

std::string describe(const RunRecord& run) {
  if (!run.totals) return run.name + ": no results";
  return fmt::format("{}: {} passed + {} failed + {} skipped = {}", run.name, run.totals->passed,
                     run.totals->failed, run.totals->skipped, run.totals->total());
}

/// What follows a change's id, if anything.
std::string remark_on(const TestChange& change) {
  if (change.reason_changed())
    return fmt::format("the reason changed from \"{}\" to \"{}\"", change.base_reason, change.head_reason);
  if (!change.explanation.empty()) return "explained: " + change.explanation;
  if (change.blocks() && change.kind != ChangeKind::NewlyFailing) return "unexplained; see --explain";
  return change.head_reason;
}

std::string title_of(const Row& row) { return row.kind + (row.required ? "" : " (optional)"); }

/// A list of at most `room` bytes.
std::string markdown_section(std::string_view heading, const std::vector<std::string>& items,
                             std::size_t room) {
  MarkdownList list(room);
  for (const std::string& item : items) list.add([&] { return item; }, [] { return ""; });
  return list.section(heading);
}

std::string code(std::string_view untrusted) { return markdown_code(one_line(untrusted)); }

/// A suite may skip hundreds of tests, and other gaps come before and after those.
std::vector<std::string> without_the_middle(std::vector<std::string> gaps) {
  constexpr std::ptrdiff_t kept = 5;
  const std::ptrdiff_t more = std::ssize(gaps) - 2 * kept;
  if (more < 2) return gaps;
  const auto rest = gaps.erase(gaps.begin() + kept, gaps.end() - kept);
  gaps.insert(rest, std::to_string(more) + " more, which --json lists");
  return gaps;
}

}  // namespace

std::string render_text(const Result& result, const Terminal& terminal) {
  std::string text = fmt::format("base {}\nhead {}\n\n", result.base, result.head);
  const auto add = [&](Ink ink, std::string_view word, const std::string& title) {
    text += terminal.paint(ink, fmt::format("{:<14}", word)) + one_line(title) + "\n";
  };
  const auto add_detail = [&](const std::string& detail) {
    if (!detail.empty()) text += fmt::format("{:<14}{}\n", "", one_line(detail));
  };
  for (const Row& row : result.rows) {
    const bool passed = row.judgement.result == RowResult::Passed;
    add(passed         ? Ink::Green
        : row.blocks() ? Ink::Red
                       : Ink::Yellow,
        name_of(row.judgement.result),
        fmt::format("{} at {}: {}", title_of(row), abbreviated(row.revision), row.command));
    add_detail(row.judgement.evidence);
    if (!passed) add_detail("log: " + row.log);
  }
  if (!result.comparison.changes.empty()) text += "\n";
  for (const TestChange& change : result.comparison.changes) {
    add(change.blocks()           ? Ink::Red
        : change.reason_changed() ? Ink::Yellow
                                  : Ink::Dim,
        name_of(change.kind), change.id);
    add_detail(remark_on(change));
  }
  text += "\n";
  for (const RunRecord& run : result.runs) text += describe(run) + " (log: " + run.log + ")\n";
  for (const std::string& gap : without_the_middle(result.untested))
    text += "untested: " + one_line(gap) + "\n";
  return text + terminal.paint(exit_code(result) == ExitCode::Ok ? Ink::Green : Ink::Red, headline(result)) +
         "\n";
}

// Untrusted text appears only in code spans, and never in a table. The whole fits a comment on GitHub.
std::string render_markdown(const Result& result) {
  std::vector<std::string> rows;
  rows.reserve(result.rows.size());
  for (const Row& row : result.rows) {
    rows.push_back(fmt::format("**{}** {} at `{}`: {}\n  - {}", name_of(row.judgement.result),
                               code(title_of(row)), abbreviated(row.revision), code(row.command),
                               code(row.judgement.evidence)));
  }
  std::vector<std::string> blocking;
  std::vector<std::string> others;
  for (const TestChange& change : result.comparison.changes) {
    const std::string remark = remark_on(change);
    (change.blocks() ? blocking : others)
        .push_back(fmt::format("{} {}{}", name_of(change.kind), code(change.id),
                               remark.empty() ? "" : ": " + code(remark)));
  }
  const auto as_code = [](std::vector<std::string> lines) {
    for (std::string& line : lines) line = code(line);
    return lines;
  };
  std::string text =
      fmt::format("## {}\n\nBase `{}`, head `{}`.\n\n", headline(result), result.base, result.head);
  for (const RunRecord& run : result.runs) text += "- " + describe(run) + "\n";
  // No row is ever left out.
  return text + markdown_section("Checks", rows, std::string::npos) +
         markdown_section("Changes that block", blocking, 20'000) +
         markdown_section("Other changes", others, 15'000) +
         markdown_section("Left untested", as_code(result.untested), 10'000) +
         markdown_section("Notices", as_code(result.notices), 3'000);
}

std::string render_junit(const Result& result) {
  JunitSuite suite{"reproof regress"};
  const auto add = [&](const std::string& name, bool passed, bool blocks, const std::string& message) {
    using enum JunitCase::Result;
    suite.cases.push_back({.name = fmt::format("{}. {}", suite.cases.size() + 1, name),
                           .result = passed   ? Passed
                                     : blocks ? Failure
                                              : Skipped,
                           .message = one_line(message)});
  };
  if (!result.complete) add("the run is complete", false, true, headline(result));
  for (const Row& row : result.rows) {
    add(title_of(row), row.judgement.result == RowResult::Passed, row.blocks(),
        fmt::format("{}: {}", name_of(row.judgement.result), row.judgement.evidence));
  }
  for (const TestChange& change : result.comparison.changes) {
    if (change.blocks())
      add(fmt::format("{}: {}", name_of(change.kind), change.id), false, true, remark_on(change));
  }
  return write_junit({suite}, {});
}

}  // namespace reproof::regress
