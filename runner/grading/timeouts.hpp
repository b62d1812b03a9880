#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace reproof {

/// The time limits that the user gave.
struct StatedLimits {
  std::optional<std::chrono::milliseconds> test;
  std::optional<std::chrono::milliseconds> build;
};

/// A time for each step of a trial.
struct StepTimes {
  std::chrono::milliseconds test{0};
  std::chrono::milliseconds build{0};
};

StepTimes baseline_limits(const StatedLimits& stated);

/// `test_may_compile`: the suite has no `build`, so its command may do more for a mutant than it did at
/// baseline.
StepTimes cell_limits(const StatedLimits& stated, const StepTimes& baseline, bool test_may_compile);

/// Tighter, because a scan meets many hangs.
StepTimes any_check_limits(const StatedLimits& stated, const StepTimes& baseline);

/// How often a switched mutant may run before it is taken for an endless loop. The floor is above the depth
/// at which endless recursion crashes, as it does after a rebuild.
std::uint64_t hit_limit(std::uint64_t baseline_hits);

/// How much CPU time a switched mutant's run may use before it is taken for an endless loop. Unlike the
/// clock, it does not grow with the machine's load, so it can be tight. 0, for no limit, if the user set a
/// timeout.
std::chrono::milliseconds cpu_limit(const StatedLimits& stated, std::chrono::milliseconds baseline_cpu);

/// "700" (milliseconds), "250ms", "30s", "1.5m", "2h". Throws an Error that names `option` for anything else.
std::chrono::milliseconds parse_duration(const std::string& text, const std::string& option);

}  // namespace reproof
