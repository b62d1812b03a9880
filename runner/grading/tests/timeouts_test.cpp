// Timeouts, scheduling, controls and logs.

#include <algorithm>
#include <atomic>

#include "runner/grading/timeouts.hpp"
#include "runner/plan/controls.hpp"
#include "runner/schedule/tasks.hpp"
#include "runner/schedule/cell_log.hpp"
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
  CHECK(generated_cell_limits({}, {.test = 2s}).test == 22s);
  CHECK(generated_cell_limits({}, {.build = 1min}).build == 15min);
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

TEST_CASE("unmutated trials meet each other and a compiler") {
  const Task none{7};
  const Task first{7, 1};
  const Task second{7, 2};
  CHECK(with_load_controls(7, {1, 2}, 1) == std::vector{first, second});
  CHECK(with_load_controls(7, {1}, 2) == std::vector{first, none});
  CHECK(with_load_controls(7, {1, 2}, 2) == std::vector{none, none, first, none, second});
  CHECK(with_load_controls(7, {1, 2}, 3) == std::vector{none, none, first, second});
}

TEST_CASE("parallel work does each index once, and passes on a failure") {
  std::vector<std::atomic<int>> done(100);
  run_in_parallel(done.size(), 4, [&](unsigned, size_t index) { ++done[index]; });
  CHECK(std::count(done.begin(), done.end(), 1) == 100);
  CHECK_THROWS_WITH(run_in_parallel(9, 4, [](unsigned, size_t) { throw Error("broken"); }), "broken");
}

TEST_CASE("a control must lie wholly where the survivor does") {
  const auto a = std::make_shared<const Source>(Source{"a"});
  const auto b = std::make_shared<const Source>(Source{"b"});
  const Fixture fixture;
  const Fixture another;
  const Mutation mutation{.command = "t"};
  const Mutation other_command{.command = "u"};
  const Mutation other_build{.build = "b", .command = "t"};
  const auto lines = [](size_t first, size_t last) { return Splice{.first_line = first, .last_line = last}; };
  const auto cell = [&](std::vector<FileChange> changes) {
    return Cell{&fixture, &mutation, Mutant{std::move(changes)}};
  };
  const Cell survivor = cell({{a, {lines(5, 6)}}});

  CHECK(evidence_from(cell({{a, {lines(6, 6)}}}), survivor) == Evidence::ControlLine);
  CHECK(evidence_from(cell({{a, {lines(6, 9)}}}), survivor) == Evidence::ControlFile);
  CHECK(evidence_from(cell({{a, {lines(5, 5), lines(9, 9)}}}), survivor) == Evidence::ControlFile);
  CHECK(evidence_from(cell({{a, {lines(5, 6)}}, {b, {lines(1, 1)}}}), survivor) == Evidence::None);
  CHECK(evidence_from({&another, &mutation, survivor.resolved}, survivor) == Evidence::None);
  CHECK(evidence_from({&fixture, &other_command, survivor.resolved}, survivor) == Evidence::None);
  CHECK(evidence_from({&fixture, &other_build, survivor.resolved}, survivor) == Evidence::None);
  const Cell dead{&fixture, &mutation, MutantProblem()};
  CHECK(evidence_from(dead, survivor) == Evidence::None);
  CHECK(evidence_from(survivor, dead) == Evidence::None);
}

TEST_CASE("a log keeps both ends and says how much it dropped") {
  CellLog log;
  log.append("first");
  CHECK(log.text() == "first");
  for (int i = 0; i < 1000; ++i) log.append(std::string(10'000, 'x'));
  log.append("last");
  const std::string text = log.text();
  CHECK((text.starts_with("first") && text.ends_with("last")));
  CHECK(text.size() < 2 * CellLog::kept_at_each_end + 100);
  CHECK(text.find("[" + std::to_string(10'000'009 - 2 * CellLog::kept_at_each_end) + " bytes") !=
        std::string::npos);
}
