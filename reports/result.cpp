#include "reports/result.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/gate_outcome.hpp"

namespace reproof {
namespace {

bool passes_scan(const Report& report) {
  // Only the merged shards have a score.
  if (report.shard && report.shard->count > 1)
    return report.scan->min_score || std::ranges::none_of(report.cells, is_finding);
  const std::optional<double> reached = score(report);
  if (!reached) return report.scan->only_changes && count(report, Verdict::Ignored) == report.cells.size();
  if (leaves_too_many_ungraded(report)) return false;
  return report.scan->min_score ? *reached >= *report.scan->min_score
                                : std::ranges::none_of(report.cells, is_finding);
}

}  // namespace

std::string_view name_of(Attribution attribution) {
  switch (attribution) {
    case Attribution::New:
      return "new";
    case Attribution::Inherited:
      return "inherited";
    case Attribution::Unmeasured:
      return "unmeasured";
  }
  return "";
}

std::string_view name_of(EarlyEnd cut) {
  switch (cut) {
    case EarlyEnd::None:
      return "";
    case EarlyEnd::Deadline:
      return "deadline";
    case EarlyEnd::Signal:
      return "signal";
    case EarlyEnd::TreeMoved:
      return "tree-moved";
    case EarlyEnd::TreeUnsafe:
      return "tree-unsafe";
  }
  return "";
}

std::string_view name_of(GuardPurpose purpose) {
  switch (purpose) {
    case GuardPurpose::Unknown:
      return "";
    case GuardPurpose::Allocation:
      return "allocation";
    case GuardPurpose::FastPath:
      return "fast-path";
  }
  return "";
}

bool is_unnoticed(const CellResult& cell) {
  return cell.origin && (cell.verdict == Verdict::Survived || cell.verdict == Verdict::Unreached ||
                         cell.verdict == Verdict::Ungradable);
}

bool is_accepted(const CellResult& cell) { return is_unnoticed(cell) && cell.origin->accepted; }

bool is_finding(const CellResult& cell) {
  if (cell.origin) return is_unnoticed(cell) && !is_accepted(cell);
  return cell.verdict != cell.expected && cell.verdict != Verdict::Ignored;
}

bool is_complete(const Report& report) {
  return report.cut == EarlyEnd::None && count(report, Verdict::NotRun) == 0;
}

std::size_t count(const Report& report, Verdict verdict) {
  return static_cast<std::size_t>(std::ranges::count(report.cells, verdict, &CellResult::verdict));
}

std::size_t scored_cells(const Report& report) {
  return count(report, Verdict::Killed) + count(report, Verdict::Survived) +
         count(report, Verdict::Unreached);
}

std::optional<double> score(const Report& report) {
  const std::size_t scored = scored_cells(report);
  if (scored == 0) return std::nullopt;
  return 100.0 * static_cast<double>(count(report, Verdict::Killed)) / static_cast<double>(scored);
}

bool leaves_too_many_ungraded(const Report& report) {
  const std::size_t wanted = report.cells.size() - count(report, Verdict::Ignored);
  return 5 * (wanted - scored_cells(report)) > wanted;
}

ExitCode exit_code(const Report& report) {
  if (report.gate) return gate_outcome(report).code;
  if (report.cut == EarlyEnd::TreeUnsafe) return ExitCode::TreeUnsafe;
  if (std::ranges::count(report.cells, Reason::RedBaseline, &CellResult::reason) > 0)
    return ExitCode::RedBaseline;
  if (report.cut == EarlyEnd::Deadline) return ExitCode::Deadline;
  if (report.scan && report.cut == EarlyEnd::None)
    return report.scan->only_listed || passes_scan(report) ? ExitCode::Ok : ExitCode::Finding;
  return report.cut != EarlyEnd::None || std::ranges::any_of(report.cells, is_finding) ? ExitCode::Finding
                                                                                       : ExitCode::Ok;
}

std::string describe(const WireChange& change) {
  return fmt::format("during `{}`: {}{}{}, {} → {}", change.rule, change.verb,
                     change.subject.empty() ? "" : " ", change.subject, change.baseline, change.mutant);
}

}  // namespace reproof
