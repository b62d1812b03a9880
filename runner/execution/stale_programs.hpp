#pragma once
// A probe that was never hit proves nothing if a program ran that holds the same code without the probe.

#include "mutator/generate/language.hpp"
#include "runner/plan/plan.hpp"
#include "runner/schedule/trial_record.hpp"

namespace reproof {

struct ProgramCheck {
  /// The switch table after the suite's run.
  std::string table;
  /// By probed file: a program or library that ran, and was built from another copy or an older text of it.
  std::map<std::string, std::string> stale;

  /// Names them all.
  [[nodiscard]] std::string describe() const;
};

/// Runs the suite once more while the dynamic loader lists what it starts, and looks into those files.
/// Nothing if the run was cut.
std::optional<ProgramCheck> check_programs(const Plan& plan, const Suite& suite,
                                           const std::vector<scan::Insertion>& probes,
                                           const RunTests& run_tests);

/// A file that the suite wrote in its first run and has left alone since, as it would a cached result. Empty
/// if there is none.
std::string find_kept_result(const Plan& plan, const TimeSpan& first_tests, const RunTests& run_tests);

}  // namespace reproof
