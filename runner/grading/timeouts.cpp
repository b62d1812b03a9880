#include "runner/grading/timeouts.hpp"

#include <charconv>
#include <limits>
#include <map>

#include "mutator/generate/switch_table.hpp"
#include "support/error.hpp"

namespace reproof {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

StepTimes baseline_limits(const StatedLimits& stated) {
  return {.test = stated.test.value_or(1h), .build = stated.build.value_or(2h)};
}

StepTimes cell_limits(const StatedLimits& stated, const StepTimes& baseline, bool test_may_compile) {
  constexpr int slowdown = 5;
  return {.test = stated.test.value_or((test_may_compile ? 20s : 5s) + slowdown * baseline.test),
          .build = stated.build.value_or(10min + slowdown * baseline.build)};
}

StepTimes any_check_limits(const StatedLimits& stated, const StepTimes& baseline) {
  constexpr int slowdown = 10;
  return {.test = stated.test.value_or(2s + slowdown * baseline.test),
          .build = cell_limits(stated, baseline, false).build};
}

std::uint64_t hit_limit(std::uint64_t baseline_hits) {
  constexpr std::uint64_t floor = 2'000'000;
  constexpr std::uint64_t growth = 100;
  if (baseline_hits >= scan::most_counted_hits) return std::numeric_limits<std::uint64_t>::max();
  return floor + growth * baseline_hits;
}

milliseconds cpu_limit(const StatedLimits& stated, milliseconds baseline_cpu) {
  constexpr int slowdown = 8;
  return stated.test ? 0ms : 100ms + slowdown * baseline_cpu;
}

milliseconds parse_duration(const std::string& text, const std::string& option) {
  static const std::map<std::string, double> units{
      {"", 1}, {"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}};
  constexpr double longest = 366 * 24 * 3600e3;
  double amount = 0;
  const char* end = text.data() + text.size();
  const auto [stop, fault] = std::from_chars(text.data(), end, amount, std::chars_format::fixed);
  const auto unit = units.find(std::string(stop, end));
  const double total = fault == std::errc() && unit != units.end() ? amount * unit->second : 0;
  if (total >= 1 && total <= longest) return milliseconds(static_cast<long long>(total));
  throw Error(option + " takes a time from 1 ms to a year, such as 700 (milliseconds), 30s or 5m, not \"" +
              text + "\"");
}

}  // namespace reproof
