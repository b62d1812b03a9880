#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/result.hpp"

namespace reproof {

/// The needed tests together kill all that the suite kills, and none of them can go.
enum class Worth { Needed, Covered, KillsNothing };

/// "needed", "covered", "kills-nothing".
std::string_view name_of(Worth worth);

struct TestWorth {
  std::string name;
  Worth worth = Worth::Needed;
  std::size_t kills = 0;
  /// The mutants that no other test kills.
  std::size_t sole_kills = 0;
  /// For a covered test: needed ones that kill all that it kills.
  std::vector<std::string> covered_by;
};

/// In the suite's order. Empty unless a scan tried every test.
std::vector<TestWorth> worth_of_tests(const Report& report);

}  // namespace reproof
