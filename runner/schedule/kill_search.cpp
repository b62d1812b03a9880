#include "runner/schedule/kill_search.hpp"

#include <algorithm>

#include "support/shell_status.hpp"

namespace reproof {
namespace {

/// A bare exit code may be the framework's word for a selection whose tests were all skipped.
bool is_kill(const Trial& trial) {
  const bool crashed = fatal_signal(trial.suite.status) != 0;
  return (crashed || !trial.checks.red_checks.empty()) &&
         grade({}, {.trials = {trial}}, {.any_check = true}).verdict == Verdict::Killed;
}

}  // namespace

KillSearch::KillSearch(const RunState& state, std::size_t suite, SuiteProfile profile)
    : state_(state),
      stated_(state.plan.suites[suite].limits),
      baseline_(*state.suites[suite].baseline->transcript),
      profile_(std::move(profile)),
      trust_(profile_.may_stop_early ? Trust::NotYet : Trust::Lost) {}

TrialRecord KillSearch::run(std::size_t cell, const RunTests& run_tests) {
  auto decided = run_groups(cell, run_tests);
  return decided ? std::move(*decided) : run_whole(run_tests);
}

std::optional<TrialRecord> KillSearch::run_groups(std::size_t cell, const RunTests& run_tests) const {
  const GroupOrder order = order_for(cell, profile_.groups, profile_.duration);
  std::optional<TrialRecord> hang;
  std::size_t hung_group = profile_.groups.size();
  for (std::size_t step = 0; step < order.groups.size() && (hang || step < order.worthwhile); ++step) {
    // The whole command would not get past a hang either, but an earlier test may fail before it.
    if (order.groups[step] > hung_group) continue;
    const TestGroup& group = profile_.groups[order.groups[step]];
    TrialRecord record = run_tests({.line = group.line, .cpu_limit = cpu_limit(stated_, group.cpu)});
    if (record.cancelled() || record.lost_switch) return record;
    if (is_kill(state_.read(cell, record)) && record.suite.duration < group.framework_timeout) return record;
    if (record.suite.kind == JobEnding::Kind::TimedOut) {
      if (!group.follows_no_gap) return std::nullopt;
      hang = std::move(record);
      hung_group = order.groups[step];
    }
  }
  return hang;
}

TrialRecord KillSearch::run_whole(const RunTests& run_tests) {
  const TestRun test{.cpu_limit = cpu_limit(stated_, profile_.cpu),
                     .stop_at_failure_beyond = trust_ == Trust::Earned ? &baseline_ : nullptr};
  TrialRecord record = run_tests(test);
  if (record.suite.kind == JobEnding::Kind::Exited && shows_failed_check(baseline_, *record.transcript)) {
    Trust untried = Trust::NotYet;
    if (record.suite.success()) trust_ = Trust::Lost;
    trust_.compare_exchange_strong(untried, Trust::Earned);
  }
  return record;
}

}  // namespace reproof
