#pragma once
// From runs to a verdict. Nothing here starts a process or reads a clock.

#include <functional>
#include <optional>

#include "relay/explore/departures.hpp"
#include "relay/explore/search.hpp"

namespace reproof::explore {

struct RunResult {
  Trace trace;
  /// How the command failed, as in "exit 1". Empty if it passed.
  std::string failure;
  std::vector<std::string> red_checks;
  /// It was stopped from outside, and shows nothing.
  bool cancelled = false;

  [[nodiscard]] bool red() const { return !failure.empty(); }
};

/// Runs the command once under each schedule, at the same time if it likes.
using RunSchedules = std::function<std::vector<RunResult>(const std::vector<Schedule>&)>;

/// What a schedule file holds.
struct Reproduction {
  Schedule failing;
  Schedule plain;

  bool operator==(const Reproduction&) const = default;
};

struct Finding {
  Reproduction reproduction;
  std::string failure;
  std::vector<std::string> red_checks;
  std::vector<ShownStep> failing;
  std::vector<ShownStep> passing;
};

enum class Outcome { Found, NoneFound, Flaky, Diverged, NoTraffic, RedBaseline, Stopped };

struct Exploration {
  Outcome outcome = Outcome::NoneFound;
  /// Of the search, without those that confirm and shrink a finding.
  size_t runs = 0;
  bool exhausted = false;
  /// What kept it from a verdict, or from being exhausted. May be empty.
  std::string why;
  std::optional<Finding> finding;
};

struct ExploreOptions {
  SearchOptions search;
  size_t runs = 100;
  /// How many schedules to hand over at a time.
  size_t jobs = 1;
  /// Asked between the runs of the search.
  std::function<bool()> is_out_of_time = [] { return false; };
};

/// `red at "name"`, or else the failure.
std::string describe_failure(const std::string& failure, const std::vector<std::string>& red_checks);

/// Searches until the first finding.
Exploration search_for_failure(const ExploreOptions& options, const RunSchedules& run);

Exploration replay_failure(const Reproduction& reproduction, const RunSchedules& run);

}  // namespace reproof::explore
