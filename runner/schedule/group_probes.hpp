#pragma once

#include "mutator/generate/switch_table.hpp"
#include "runner/schedule/test_groups.hpp"
#include "runner/schedule/trial_record.hpp"

namespace reproof {

/// What a green probe of a whole suite showed.
struct WholeProbe {
  std::string output;
  Milliseconds duration{0};
  std::vector<scan::SlotReading> readings;
};

/// Runs a line on the switched build with every slot recorded. Several workers may call it at once.
using ProbeLine = std::function<TrialRecord(unsigned worker, const TestRun& how)>;

enum class Grouping { ByCost, EachTest };

/// Splits a suite's command, and probes each group. The groups that pass, in the suite's order; none if it
/// cannot be split. All times are those in the records.
std::vector<TestGroup> probe_groups(const std::string& command, const WholeProbe& whole,
                                    const ProbeLine& probe_line, unsigned jobs, Progress& progress,
                                    Grouping grouping = Grouping::ByCost);

}  // namespace reproof
