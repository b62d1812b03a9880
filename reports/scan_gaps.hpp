#pragma once
// A scan's findings by guard, in the order that a reader should take them.

#include <string>
#include <string_view>
#include <vector>

#include "reports/result.hpp"

namespace reproof {

/// The likeliest real gap first.
enum class GapKind {
  /// The whole guard could go, and no test would notice.
  Removable,
  /// So could a part of its condition.
  Operand,
  Boundary,
  Other,
  /// No test comes to the guard.
  Unreached,
  FastPath,
  Allocation
};

/// "removable", "fast-path".
std::string_view name_of(GapKind kind);

struct Gap {
  /// From 1.
  std::size_t rank = 0;
  GapKind kind = GapKind::Other;
  std::string file;
  std::string function;
  GuardRecord guard;
  /// Its findings, which point into the report.
  std::vector<const CellResult*> cells;
};

/// Each finding of a scan is in exactly one.
std::vector<Gap> ranked_gaps(const Report& report);

std::vector<std::string> ids_of(const Gap& gap);

}  // namespace reproof
