#pragma once

#include <string>
#include <vector>

#include "reports/result.hpp"

namespace reproof {

/// Suppressed mutants are in no count.
struct Totals {
  std::size_t mutants = 0;
  std::size_t killed = 0;
  std::size_t survived = 0;
  std::size_t unreached = 0;
  std::size_t findings = 0;
  std::size_t accepted = 0;

  [[nodiscard]] bool is_unreached() const { return unreached == mutants; }
};

struct FunctionTotals {
  /// Empty for code outside any named function. Overloads share a name, and so their totals.
  std::string name;
  /// Of its first mutant.
  std::size_t line = 1;
  Totals totals;
};

struct FileTotals {
  std::string name;
  Totals totals;
  /// In order of line.
  std::vector<FunctionTotals> functions;
};

/// A scan's mutants, in order of file.
std::vector<FileTotals> totals_by_file(const Report& report);

}  // namespace reproof
