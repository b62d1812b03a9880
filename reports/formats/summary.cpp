#include "reports/formats/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "reports/digest.hpp"
#include "reports/formats/scan_summary.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Ink = Terminal::Ink;

constexpr std::string_view indent = "             ";
constexpr size_t longest_line = 400;

Ink ink_for(Standing standing) {
  switch (standing) {
    case Standing::Failed:
      return Ink::Red;
    case Standing::Inherited:
    case Standing::Tolerated:
    case Standing::Accepted:
    case Standing::NoEvidence:
    case Standing::NotRun:
      return Ink::Yellow;
    case Standing::Ignored:
    case Standing::Passed:
      break;
  }
  return Ink::Green;
}

Ink ink_for(Level level) {
  return level == Level::Failure ? Ink::Red : level == Level::Warning ? Ink::Yellow : Ink::Dim;
}

class Summary {
 public:
  Summary(const Terminal& terminal, ExitCode run) : terminal_(terminal), run_(run) {}

  void add(const BaselineResult& baseline) {
    const Ink ink = baseline.attribution == Attribution::Inherited ? Ink::Yellow : Ink::Red;
    text += terminal_.paint(ink, "BASELINE RED") + " " + harmless(baseline.command) + "\n";
    if (baseline.attribution) add_lines("attribution: ", name_of(*baseline.attribution));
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
    text += padded_verdict(cell) + " " + harmless(cell.name) + "\n";
    add_lines(cell.reason == Reason::None ? "" : fmt::format("{}: ", name_of(cell.reason)), cell.why);
    for (const std::string& step : cell.steps) add_lines("  ", step);
    if (cell.marks && cell.baseline_marks) {
      add_lines("", fmt::format("{} marks (baseline {})", *cell.marks, *cell.baseline_marks));
    }
    if (cell.expected != Verdict::Killed)
      add_lines(fmt::format("expected {}: ", name_of(cell.expected)), cell.note);
    if (cell.attribution) {
      add_lines("", fmt::format("{}{}{}", name_of(*cell.attribution), cell.at_base.empty() ? "" : ": ",
                                cell.at_base));
    }
    if (cell.verdict != Verdict::Killed && cell.verdict != Verdict::NotRun) add_evidence(cell);
  }

  void add(const Remark& remark) {
    // Red baselines come first, and notices were shown as they arose.
    if (remark.topic == Remark::Topic::Baseline || remark.topic == Remark::Topic::Notice) return;
    const bool needs_title = remark.topic == Remark::Topic::GateFault ||
                             remark.topic == Remark::Topic::ProofChange ||
                             remark.topic == Remark::Topic::Acceptance;
    const std::string title = needs_title ? fmt::format("{}: ", title_of(remark.topic)) : "";
    text += terminal_.paint(ink_for(remark.level), harmless_excerpt(title + remark.text)) + "\n";
  }

  void add_totals(const Report& report) {
    if (report.scan && report.scan->only_listed) {
      text += totals(report) + "\n";
      return;
    }
    const std::string line = fmt::format("{} ({}, {}, {})", totals(report), harmless(report.isolation),
                                         counted(report.jobs, "job"), format_duration(report.duration));
    text += terminal_.paint(run_ == ExitCode::Ok ? Ink::Green : Ink::Red, line) + "\n";
  }

  std::string text;

 private:
  [[nodiscard]] std::string padded_verdict(const CellResult& cell) const {
    return terminal_.paint(ink_for(standing_of(cell, run_)), fmt::format("{:<12}", name_of(cell.verdict)));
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
    // Never shortened, since it is there to be copied.
    if (!cell.rerun.empty()) text.append(indent).append("rerun: ").append(harmless(cell.rerun)) += '\n';
  }

  void add_lines(std::string label, std::string_view lines) {
    for (const std::string_view line : split_lines(lines)) {
      text.append(indent).append(harmless(std::exchange(label, "") + shortened(line, longest_line))) += '\n';
    }
  }

  const Terminal& terminal_;
  ExitCode run_;
};

}  // namespace

std::string render_summary(const Report& report, const Terminal& terminal) {
  Summary summary(terminal, exit_code(report));
  for (const BaselineResult& baseline : report.baselines) {
    if (!baseline.failure.empty()) summary.add(baseline);
  }
  if (report.scan) summary.text += summarise_scan(report, *report.scan, terminal);
  for (auto cell = report.cells.begin(); !report.scan && cell != report.cells.end();) {
    const std::string& path = cell->fixture;
    const auto fixture = std::ranges::find(report.fixtures, path, &FixtureRecord::path);
    if (fixture != report.fixtures.end()) summary.add(*fixture);
    for (; cell != report.cells.end() && cell->fixture == path; ++cell) summary.add(*cell);
    summary.text += "\n";
  }
  const std::vector<Remark> remarks = remarks_on(report);
  // The outcome comes last, where the eye lands.
  for (const bool is_outcome : {false, true}) {
    for (const Remark& remark : remarks) {
      if ((remark.topic == Remark::Topic::Outcome) == is_outcome) summary.add(remark);
    }
  }
  summary.add_totals(report);
  return summary.text;
}

}  // namespace reproof
