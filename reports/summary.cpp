#include "reports/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "support/text.hpp"

namespace reproof {
namespace {

using Ink = Terminal::Ink;

constexpr std::string_view indent = "             ";
constexpr size_t longest_line = 400;

class Summary {
 public:
  explicit Summary(const Terminal& terminal) : terminal_(terminal) {}

  void add(const BaselineResult& baseline) {
    text += terminal_.paint(Ink::Red, "BASELINE RED") + " " + harmless(baseline.command) + "\n";
    add_lines("", baseline.failure);
    for (const std::string& check : baseline.red_checks) add_lines("red: ", check);
    add_lines("log: ", baseline.log);
    text += "\n";
  }

  void add(const FixtureRecord& fixture) {
    if (fixture.path.empty()) return;
    text += terminal_.paint(Ink::Bold, harmless(fixture.path)) + "\n";
    for (const auto& [label, prose] : {std::pair("guard", &fixture.guard), std::pair("why", &fixture.why)}) {
      if (prose->empty()) continue;
      const std::string line = harmless(shortened(replace_all(*prose, "\n", " "), longest_line));
      text += terminal_.paint(Ink::Dim, fmt::format("  {}: {}", label, line)) + "\n";
    }
  }

  void add(const CellResult& cell) {
    const Ink ink = !is_finding(cell) ? Ink::Green : cell.verdict == Verdict::NotRun ? Ink::Yellow : Ink::Red;
    text +=
        terminal_.paint(ink, fmt::format("{:<12}", name_of(cell.verdict))) + " " + harmless(cell.name) + "\n";
    add_lines(cell.reason == Reason::None ? "" : fmt::format("{}: ", name_of(cell.reason)), cell.why);
    if (cell.marks && cell.baseline_marks) {
      add_lines("", fmt::format("{} marks (baseline {})", *cell.marks, *cell.baseline_marks));
    }
    if (cell.expected != Verdict::Killed)
      add_lines(fmt::format("expected {}: ", name_of(cell.expected)), cell.note);
    if (cell.verdict != Verdict::Killed && cell.verdict != Verdict::NotRun) add_evidence(cell);
  }

  /// Kills are only counted. The findings come last, where the eye lands.
  void add_scan(const Report& report) {
    add_generated(report, "", [&](const CellResult&) { return report.scan->only_listed; });
    add_generated(report, "No evidence either way", [&](const CellResult& cell) {
      return !report.scan->only_listed && cell.reason != Reason::TreeMoved &&
             (cell.verdict == Verdict::Inconclusive || cell.verdict == Verdict::Error);
    });
    add_generated(report, "Not protected by a test", is_finding);
    for (const auto& [reason, places] : report.scan->skipped)
      text +=
          terminal_.paint(Ink::Dim, fmt::format("not mutated: {}, {}", counted(places, "place"), reason)) +
          "\n";
    if (report.scan->only_listed) return;
    if (!score(report)) {
      text += report.cells.empty() ? "nothing was graded: there is no mutant here\n" : "nothing was graded\n";
    } else if (const auto least = report.scan->min_score; least && *score(report) < *least) {
      text += fmt::format("the score is below --min-score {}\n", *least);
    }
  }

  void add_totals(const Report& report) {
    if (report.scan && report.scan->only_listed) {
      text += counted(report.cells.size(), "mutant") + ", none run\n";
      return;
    }
    std::vector<std::string> counts;
    for (const Verdict verdict : all_verdicts) {
      if (const size_t n = count(report, verdict); n > 0)
        counts.push_back(fmt::format("{} {}", n, name_of(verdict)));
    }
    // Rounded down, so that only a perfect run reads 100%.
    const auto percent = score(report);
    const std::string totals =
        fmt::format("{}{}{}; {} ({}, {}, {})", counted(report.cells.size(), report.scan ? "mutant" : "cell"),
                    counts.empty() ? "" : ": ", join(counts, ", "),
                    percent ? fmt::format("score {}%", static_cast<int>(*percent)) : "no score",
                    report.isolation, counted(report.jobs, "job"), format_duration(report.duration));
    text += terminal_.paint(exit_code(report) == ExitCode::Ok ? Ink::Green : Ink::Red, totals) + "\n";
  }

  std::string text;

 private:
  void add_generated(const Report& report, std::string_view heading,
                     const std::function<bool(const CellResult&)>& belongs) {
    if (std::ranges::none_of(report.cells, belongs)) return;
    if (!heading.empty()) text += terminal_.paint(Ink::Bold, std::string(heading)) + "\n";
    for (const CellResult& cell : report.cells) {
      if (!belongs(cell)) continue;
      text += terminal_.paint(is_finding(cell) ? Ink::Red : Ink::Yellow,
                              fmt::format("{:<12}", name_of(cell.verdict)));
      text += fmt::format(" {} [{}]\n", harmless(cell.name), cell.id);
      if (cell.verdict == Verdict::Unreached) continue;
      add_lines("becomes: ", cell.generated->replacement);
      if (report.scan->only_listed) continue;
      add_lines(cell.reason == Reason::None ? "" : fmt::format("{}: ", name_of(cell.reason)), cell.why);
      if (!is_finding(cell)) add_lines("log: ", cell.log);
    }
    text += "\n";
  }

  void add_evidence(const CellResult& cell) {
    if (!cell.red_checks.empty()) add_lines("earliest red check: ", cell.red_checks.front());
    for (const WireChange& change : cell.wire) add_lines("wire: ", describe(change));
    for (const std::string_view line : split_lines(cell.diff)) {
      const Ink ink = line.starts_with('+') ? Ink::Green : line.starts_with('-') ? Ink::Red : Ink::Dim;
      text.append(indent).append("| ").append(
          terminal_.paint(ink, harmless(shortened(line, longest_line)))) += '\n';
    }
    add_lines("log: ", cell.log);
    text.append(indent).append("rerun: ").append(harmless(cell.rerun)) += '\n';
  }

  void add_lines(std::string label, std::string_view lines) {
    for (const std::string_view line : split_lines(lines)) {
      text.append(indent).append(harmless(std::exchange(label, "") + shortened(line, longest_line))) += '\n';
    }
  }

  const Terminal& terminal_;
};

}  // namespace

std::string render_summary(const Report& report, const Terminal& terminal) {
  Summary summary(terminal);
  for (const BaselineResult& baseline : report.baselines) {
    if (!baseline.failure.empty()) summary.add(baseline);
  }
  if (report.scan) summary.add_scan(report);
  for (auto cell = report.cells.begin(); !report.scan && cell != report.cells.end();) {
    const std::string& path = cell->fixture;
    const auto fixture = std::ranges::find(report.fixtures, path, &FixtureRecord::path);
    if (fixture != report.fixtures.end()) summary.add(*fixture);
    for (; cell != report.cells.end() && cell->fixture == path; ++cell) summary.add(*cell);
    summary.text += "\n";
  }
  summary.add_totals(report);
  return summary.text;
}

}  // namespace reproof
