#include "reports/scan_gaps.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace reproof {
namespace {

GapKind kind_of(const CellResult& cell, const OriginRecord& origin, GuardPurpose purpose) {
  if (purpose == GuardPurpose::Allocation) return GapKind::Allocation;
  if (cell.verdict == Verdict::Unreached) return GapKind::Unreached;
  const std::string& name = origin.operator_name;
  // A shortcut must be taken to prove harmless, and a test must notice when it is taken wrongly.
  if (purpose == GuardPurpose::FastPath && cell.reason == Reason::Reached && name != "always_fire" &&
      name != "negate") {
    return GapKind::FastPath;
  }
  if (name == "never_fire" || name == "negate") return GapKind::Removable;
  if (name == "drop_operand") return GapKind::Operand;
  const bool moves_limit =
      name == "lt_to_le" || name == "le_to_lt" || name == "gt_to_ge" || name == "ge_to_gt";
  return moves_limit ? GapKind::Boundary : GapKind::Other;
}

}  // namespace

std::string_view name_of(GapKind kind) {
  switch (kind) {
    case GapKind::Removable:
      return "removable";
    case GapKind::Operand:
      return "operand";
    case GapKind::Boundary:
      return "boundary";
    case GapKind::Other:
      return "other";
    case GapKind::Unreached:
      return "unreached";
    case GapKind::FastPath:
      return "fast-path";
    case GapKind::Allocation:
      return "allocation";
  }
  return "";
}

std::vector<Gap> ranked_gaps(const Report& report) {
  std::map<std::tuple<std::string, std::size_t, std::string, std::string>, Gap> by_guard;
  for (const CellResult& cell : report.cells) {
    if (!cell.origin || !is_finding(cell)) continue;
    const OriginRecord& origin = *cell.origin;
    const GuardRecord guard = origin.guard.value_or(GuardRecord{cell.line.value_or(1), origin.original});
    const GapKind kind = kind_of(cell, origin, guard.purpose);
    Gap& gap =
        by_guard
            .try_emplace({cell.file, guard.line, guard.condition, origin.function},
                         Gap{.kind = kind, .file = cell.file, .function = origin.function, .guard = guard})
            .first->second;
    gap.kind = std::min(gap.kind, kind);
    gap.cells.push_back(&cell);
  }
  std::vector<Gap> gaps;
  gaps.reserve(by_guard.size());
  for (auto& entry : by_guard) gaps.push_back(std::move(entry.second));
  std::ranges::sort(gaps, {}, [](const Gap& gap) {
    // A test that changed course and did not notice is worse than an input that no test gives.
    const bool lacks_only_inputs = std::ranges::all_of(
        gap.cells, [](const CellResult* cell) { return cell->reason != Reason::Reached; });
    return std::tuple_cat(std::tuple(gap.kind, lacks_only_inputs),
                          std::tie(gap.file, gap.guard.line, gap.guard.condition, gap.function));
  });
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i].rank = i + 1;
  return gaps;
}

std::vector<std::string> ids_of(const Gap& gap) {
  std::vector<std::string> ids;
  ids.reserve(gap.cells.size());
  for (const CellResult* cell : gap.cells) ids.push_back(cell->id);
  return ids;
}

}  // namespace reproof
