#include "runner/grading/timeouts.hpp"

#include "testing/catch.hpp"

using namespace reproof;
using namespace std::chrono_literals;

TEST_CASE("limits follow the baseline unless they are stated") {
  const StepTimes took{.test = 2s, .build = 1min};
  CHECK(cell_limits({}, took, false).test == 15s);
  CHECK(cell_limits({}, took, true).test == 30s);
  CHECK(cell_limits({}, took, false).build == 15min);
  CHECK(cell_limits({.test = 1s}, took, true).test == 1s);
  CHECK(cell_limits({.build = 1s}, took, true).build == 1s);
  CHECK(baseline_limits({.test = 1s}).test == 1s);
}

TEST_CASE("a scan's limits are tighter, and follow what the probes counted") {
  CHECK(any_check_limits({}, {.test = 2s}).test == 22s);
  CHECK(any_check_limits({}, {.build = 1min}).build == 15min);
  CHECK(cpu_limit({}, 10ms) == 180ms);
  CHECK(cpu_limit({.test = 1s}, 10ms) == 0ms);
  CHECK(hit_limit(19'999) == 3'999'900);
  CHECK(hit_limit(20'000) == UINT64_MAX);
}

TEST_CASE("times take units") {
  CHECK(parse_duration("1", "-t") == 1ms);
  CHECK(parse_duration("8784h", "-t") == 366 * 24h);
  CHECK(parse_duration("700", "-t") == 700ms);
  CHECK(parse_duration("30s", "-t") == 30s);
  CHECK(parse_duration("1.5m", "-t") == 90s);
  const std::string bad =
      GENERATE("", "0", "-5", "s", "5 s", "5x", "nan", "inf", "1e3", "99999999999999999999h");
  CHECK_THROWS_WITH(parse_duration(bad, "-t"), Has("-t takes a time"));
}
