#include "reports/formats/scan_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "reports/scan_gaps.hpp"
#include "reports/scan_totals.hpp"
#include "reports/test_worth.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// On one line, and in backticks.
std::string code_excerpt(std::string_view code, std::size_t limit = 100) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(code)) lines.emplace_back(trim(line));
  return "`" + shortened(join(lines, " "), limit) + "`";
}

std::string why_of(const CellResult& cell) {
  return fmt::format("{}{}{}", name_of(cell.reason), cell.reason == Reason::None ? "" : ": ",
                     shortened(replace_all(cell.why, "\n", " "), 300));
}

std::string heading_of(const Gap& gap) {
  return fmt::format("{}:{}{}{}: {}", gap.file, gap.guard.line, gap.function.empty() ? "" : " in ",
                     gap.function, code_excerpt(gap.guard.condition));
}

/// Mutants of one file that are told by their lines alone.
struct FoldedMutants {
  std::size_t mutants = 0;
  std::set<std::size_t> lines;
};

class ScanSummary {
 public:
  ScanSummary(const Report& report, const Terminal& terminal)
      : report_(report),
        terminal_(terminal),
        finding_ink_(exit_code(report) == ExitCode::Ok ? Terminal::Ink::Yellow : Terminal::Ink::Red) {}

  void add_skipped(const ScanRecord& scan) {
    std::map<std::string_view, std::vector<std::string>> places;
    std::map<std::string_view, std::string_view> last_file;
    for (const auto& [file, line, reason] : scan.skipped_places) {
      // A list of mutants shows what a scan would read, so it names no line that is not built.
      if (scan.only_listed && reason.starts_with("left out")) continue;
      const bool is_same_file = std::exchange(last_file[reason], file) == file;
      places[reason].push_back(!line          ? file
                               : is_same_file ? std::to_string(*line)
                                              : fmt::format("{}:{}", file, *line));
    }
    open("Not mutated");
    for (const auto& [reason, count] : scan.skipped)
      add_list("", fmt::format("{}, {}", counted(count, "place"), reason), places[reason]);
  }

  void add_listing() {
    open("Mutants");
    for (const CellResult& cell : report_.cells) {
      add_line(label(cell.verdict), fmt::format("{} [{}]", cell.name, cell.id));
      if (cell.origin)
        add_line(margin_, "becomes: " + shortened(replace_all(cell.origin->replacement, "\n", " "), 400));
    }
  }

  void add_ungraded() {
    constexpr long most_hangs_shown = 5;
    const bool folds_hangs =
        std::ranges::count(report_.cells, Reason::Timeout, &CellResult::reason) > most_hangs_shown;
    std::map<std::string, FoldedMutants> hangs;
    open("No evidence either way");
    for (const CellResult& cell : report_.cells) {
      if (cell.reason == Reason::TreeMoved ||
          (cell.verdict != Verdict::Inconclusive && cell.verdict != Verdict::Error))
        continue;
      if (folds_hangs && cell.reason == Reason::Timeout) {
        ++hangs[cell.file].mutants;
        hangs[cell.file].lines.insert(cell.line.value_or(1));
        continue;
      }
      add_line(label(cell.verdict), fmt::format("{} [{}] {}{}{}", cell.name, cell.id, why_of(cell),
                                                cell.log.empty() ? "" : "; log: ", cell.log));
    }
    add_folded(label(Verdict::Inconclusive) + "timeout: ", hangs);
  }

  void add_tests() {
    const std::vector<TestWorth> tests = worth_of_tests(report_);
    open("Tests that kill none of these mutants");
    for (const TestWorth& test : tests) {
      if (test.worth == Worth::KillsNothing) add_line("", test.name);
    }
    open("Tests whose kills others cover");
    for (const TestWorth& test : tests) {
      if (test.worth == Worth::Covered)
        add_list("", fmt::format("{}, with {}, is covered by", test.name, counted(test.kills, "kill")),
                 test.covered_by);
    }
    if (tests.empty()) return;
    open("");
    add_line("", fmt::format("{} of {} kill all that the suite kills",
                             std::ranges::count(tests, Worth::Needed, &TestWorth::worth),
                             counted(tests.size(), "test")));
  }

  void add_findings() {
    // Some of a file's mutants say nothing of whether a test runs the rest.
    const bool is_partial = report_.unselected || (report_.scan && report_.scan->only_changes) ||
                            (report_.shard && report_.shard->count > 1);
    const std::vector<FileTotals> files = is_partial ? std::vector<FileTotals>() : totals_by_file(report_);
    std::set<std::pair<std::string_view, std::string_view>> unreached_functions;
    for (const FileTotals& file : files) {
      for (const FunctionTotals& function : file.functions) {
        if (function.totals.is_unreached()) unreached_functions.emplace(file.name, function.name);
      }
    }
    std::map<std::string, FoldedMutants> unreached;
    std::map<std::string, FoldedMutants> allocations;
    std::vector<Gap> detailed;
    for (Gap& gap : ranked_gaps(report_)) {
      if (unreached_functions.contains({gap.file, gap.function})) continue;
      const bool is_unreached = !is_partial && std::ranges::all_of(gap.cells, [](const CellResult* cell) {
        return cell->verdict == Verdict::Unreached;
      });
      if (!is_unreached && gap.kind != GapKind::Allocation) {
        detailed.push_back(std::move(gap));
        continue;
      }
      FoldedMutants& folded = (is_unreached ? unreached : allocations)[gap.file];
      folded.mutants += gap.cells.size();
      folded.lines.insert(gap.guard.line);
    }

    open("Mutants that no test reaches");
    for (const FileTotals& file : files) add_unreached(file);
    add_folded(label(Verdict::Unreached), unreached);
    open("Not protected by a test, the likeliest real gaps first");
    for (const Gap& gap : detailed) add_gap(gap);
    open("Allocation checks that no test protects");
    add_folded("", allocations);

    // By now the best have scrolled away.
    constexpr std::size_t repeated = 3;
    if (detailed.size() <= 2 * repeated) return;
    open("Start with");
    for (std::size_t i = 0; i < repeated; ++i) add_line("", heading_of(detailed[i]));
  }

  std::string finish() { return text_.empty() ? "" : text_ + "\n"; }

 private:
  /// The heading shows only if a line follows.
  void open(std::string heading) { heading_ = std::move(heading); }

  [[nodiscard]] std::string label(Verdict verdict) const {
    const bool is_a_gap =
        verdict == Verdict::Survived || verdict == Verdict::Unreached || verdict == Verdict::Ungradable;
    return terminal_.paint(is_a_gap ? finding_ink_ : Terminal::Ink::Yellow,
                           fmt::format("{:<12}", name_of(verdict))) +
           " ";
  }

  void add_line(std::string_view trusted, std::string_view untrusted) {
    if (const auto heading = std::exchange(heading_, std::nullopt)) {
      if (!text_.empty()) text_ += '\n';
      if (!heading->empty()) text_ += terminal_.paint(Terminal::Ink::Bold, *heading) + "\n";
    }
    text_.append(trusted).append(harmless(untrusted)) += '\n';
  }

  /// On as many lines as it takes.
  void add_list(std::string trusted, std::string line, const std::vector<std::string>& items) {
    constexpr std::size_t width = 140;
    for (const std::string& item : items) {
      line += &item == items.data() ? ":" : ",";
      if (line.size() + item.size() > width)
        add_line(std::exchange(trusted, margin_), std::exchange(line, ""));
      line += line.empty() ? item : " " + item;
    }
    add_line(trusted, line);
  }

  void add_unreached(const FileTotals& file) {
    if (file.totals.findings == 0) return;
    if (file.totals.is_unreached())
      return add_line(label(Verdict::Unreached),
                      fmt::format("{}, {}", file.name, counted(file.totals.findings, "mutant")));
    std::size_t mutants = 0;
    std::vector<std::string> functions;
    for (const auto& [name, line, totals] : file.functions) {
      if (!totals.is_unreached() || totals.findings == 0) continue;
      mutants += totals.findings;
      functions.push_back(fmt::format("{}:{}", name.empty() ? "(unnamed)" : name, line));
    }
    if (functions.empty()) return;
    add_list(label(Verdict::Unreached),
             fmt::format("{}, {} in {}", file.name, counted(mutants, "mutant"),
                         counted(functions.size(), "function")),
             functions);
  }

  void add_folded(const std::string& trusted, const std::map<std::string, FoldedMutants>& by_file) {
    for (const auto& [file, folded] : by_file) {
      std::vector<std::string> lines;
      lines.reserve(folded.lines.size());
      for (const std::size_t line : folded.lines) lines.push_back(std::to_string(line));
      add_list(
          trusted,
          fmt::format("{}, {} on {}", file, counted(folded.mutants, "mutant"), counted(lines.size(), "line")),
          lines);
    }
  }

  void add_gap(const Gap& gap) {
    add_line("", heading_of(gap) + (gap.kind == GapKind::FastPath ? ", which may be only a fast path" : ""));
    for (const CellResult* cell : gap.cells) {
      const OriginRecord origin = cell->origin.value_or(OriginRecord());
      const std::string becomes = "becomes " + code_excerpt(origin.replacement);
      add_line("  " + label(cell->verdict),
               fmt::format("{} [{}] {}", origin.operator_name, cell->id,
                           cell->reason == Reason::NeverDiffered  ? shortened(cell->why, 200)
                           : cell->verdict == Verdict::Ungradable ? becomes + "; " + why_of(*cell)
                                                                  : becomes));
    }
  }

  const Report& report_;
  const Terminal& terminal_;
  Terminal::Ink finding_ink_;
  const std::string margin_ = std::string(13, ' ');
  std::optional<std::string> heading_;
  std::string text_;
};

}  // namespace

std::string summarise_scan(const Report& report, const ScanRecord& scan, const Terminal& terminal) {
  ScanSummary summary(report, terminal);
  if (scan.only_listed) summary.add_listing();
  summary.add_skipped(scan);
  summary.add_ungraded();
  summary.add_findings();
  summary.add_tests();
  return summary.finish();
}

}  // namespace reproof
