#pragma once
// What the cells did to each check, by the same rules for names that grading uses.

#include <string>
#include <vector>

#include "reports/result.hpp"

namespace reproof {

struct CheckResult {
  /// The index of the first baseline with its suite's commands.
  std::size_t baseline = 0;
  /// As in the baseline's `checks`, if it passed there.
  std::string name;
  /// The ids of the cells that turned it red.
  std::vector<std::string> red_in;
  /// The ids of the cells whose `expectRed` names it.
  std::vector<std::string> named_by;
};

/// Only the checks that some cell turned red or names.
std::vector<CheckResult> check_results(const Report& report);

}  // namespace reproof
