#include "runner/schedule/kill_search.hpp"

#include <algorithm>

#include "support/shell_status.hpp"

namespace reproof {

KillSearch::KillSearch(const RunState& state, std::size_t suite, SuiteProfile profile)
    : state_(state),
      stated_(state.plan.suites[suite].limits),
      time_limit_(state.suites[suite].baseline->limits.test),
      baseline_(*state.suites[suite].baseline->transcript),
      profile_(std::move(profile)),
      trust_(profile_.may_stop_early ? Trust::NotYet : Trust::Lost) {}

TrialRecord KillSearch::run(std::size_t cell, const RunTests& run_line) {
  const RunTests run_tests = [&](const TestRun& how) {
    return profile_.programs.run(cell, how, run_line, stated_, time_limit_);
  };
  auto decided = run_groups(cell, run_tests);
  if (decided) return std::move(*decided);
  TrialRecord record = run_whole(run_tests, false);
  return may_be_only_slow(cell, record) ? run_whole(run_tests, true) : record;
}

bool KillSearch::may_be_only_slow(std::size_t cell, const TrialRecord& record) const {
  const Trial trial = state_.read(cell, record);
  return trial.looped && !trial.suite.is_endless && !trial.cancelled() && !state_.is_kill(cell, trial);
}

/// A bare exit code may be the framework's word for a selection whose tests were all skipped.
bool KillSearch::kills(std::size_t cell, const TrialRecord& record, const TestGroup& group) const {
  const Trial trial = state_.read(cell, record);
  return (is_crash(fatal_signal(trial.suite.status)) || !trial.checks.red_checks.empty()) &&
         state_.is_kill(cell, trial) && record.suite.duration < group.framework_timeout;
}

std::optional<TrialRecord> KillSearch::confirm(std::size_t cell, std::size_t group, TrialRecord alone,
                                               const RunTests& run_tests) {
  const auto joined = behind_earlier_tests(cell, std::span(profile_.groups).first(group + 1));
  if (!joined) return alone;
  const bool is_whole = joined->line.empty();
  TrialRecord record = is_whole
                           ? run_whole(run_tests, false)
                           : run_tests({.line = joined->line, .cpu_limit = cpu_limit(stated_, joined->cpu)});
  // Nothing gets past an earlier test's hang, so it cannot hide the fault either.
  if (record.suite.kind == JobEnding::Kind::TimedOut) return alone;
  if (is_whole || record.cancelled() || record.lost_switch || kills(cell, record, *joined)) return record;
  return std::nullopt;
}

std::optional<TrialRecord> KillSearch::run_groups(std::size_t cell, const RunTests& run_tests) {
  const GroupOrder order = order_for(cell, profile_.groups, profile_.duration);
  std::optional<TrialRecord> hang;
  std::size_t hung_group = profile_.groups.size();
  for (std::size_t step = 0; step < order.groups.size() && (hang || step < order.worthwhile); ++step) {
    // The whole command would not get past a hang either, but an earlier test may fail before it.
    if (order.groups[step] > hung_group) continue;
    const TestGroup& group = profile_.groups[order.groups[step]];
    TrialRecord record = run_tests({.line = group.line, .cpu_limit = cpu_limit(stated_, group.cpu)});
    if (record.cancelled() || record.lost_switch) return record;
    if (kills(cell, record, group)) return confirm(cell, order.groups[step], std::move(record), run_tests);
    if (record.suite.kind == JobEnding::Kind::TimedOut) {
      if (!group.follows_no_gap) return std::nullopt;
      hang = std::move(record);
      hung_group = order.groups[step];
    }
  }
  if (!hang) return std::nullopt;
  const TestGroup& group = profile_.groups[hung_group];
  if (may_be_only_slow(cell, *hang)) {
    const Milliseconds full_time = any_check_limits(stated_, {.test = group.duration}).test;
    hang = run_tests({.line = group.line, .cpu_limit = full_time, .has_full_time = true});
  }
  if (kills(cell, *hang, group)) return confirm(cell, hung_group, std::move(*hang), run_tests);
  return hang->suite.kind == JobEnding::Kind::Exited && !hang->lost_switch ? run_whole(run_tests, true)
                                                                           : hang;
}

TrialRecord KillSearch::run_whole(const RunTests& run_tests, bool has_full_time) {
  const TestRun test{.cpu_limit = has_full_time ? Milliseconds(0) : cpu_limit(stated_, profile_.cpu),
                     .stop_at_failure_beyond = trust_ == Trust::Earned ? &baseline_ : nullptr,
                     .has_full_time = has_full_time};
  TrialRecord record = run_tests(test);
  if (record.suite.kind == JobEnding::Kind::Exited && shows_failed_check(baseline_, *record.transcript)) {
    Trust untried = Trust::NotYet;
    if (record.suite.success()) trust_ = Trust::Lost;
    trust_.compare_exchange_strong(untried, Trust::Earned);
  }
  return record;
}

}  // namespace reproof
