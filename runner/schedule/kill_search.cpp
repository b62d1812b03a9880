#include "runner/schedule/kill_search.hpp"

#include <algorithm>
#include <utility>

#include "support/shell_status.hpp"

namespace reproof {
namespace {

std::optional<std::string> hint_for(const RunState& state, std::size_t cell) {
  if (state.killers == nullptr) return std::nullopt;
  const auto hint = state.killers->hints.find(state.plan.cells[cell].mutation->id);
  return hint != state.killers->hints.end() ? std::optional(hint->second) : std::nullopt;
}

void note_killers(const RunState& state, std::size_t cell, std::vector<std::string> names) {
  if (state.killers == nullptr || names.empty()) return;
  const std::scoped_lock lock(state.killers->mutex);
  state.killers->killers[state.plan.cells[cell].mutation->id] = std::move(names);
}

}  // namespace

void put_last_hangs_first(RunState& state, std::size_t suite) {
  std::ranges::sort(state.suites[suite].cells, {}, [&](std::size_t cell) {
    return std::pair(hint_for(state, cell) != KillerLog::hung, cell);
  });
}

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
  const bool tries_every_test = state_.killers != nullptr && state_.killers->tries_every_test;
  if (!tries_every_test) {
    // What survived last time will likely need the whole command in any case.
    if (!profile_.groups.empty() && hint_for(state_, cell) == "") {
      if (TrialRecord record = run_whole(run_tests, IfBusy::Cut); record.suite.success()) return record;
    }
    if (auto decided = run_groups(cell, run_tests)) return std::move(*decided);
  }
  TrialRecord whole = run_whole(run_tests, IfBusy::GoOn);
  if (may_be_only_slow(cell, whole)) whole = run_whole(run_tests, IfBusy::FullTime);
  if (!tries_every_test || !state_.is_kill(cell, state_.read(cell, whole))) return whole;

  // No group speaks for a mutant in lazy set-up, so any may be affected.
  const bool is_seen =
      std::ranges::any_of(profile_.groups, [&](const TestGroup& group) { return group.sees[cell]; });
  std::vector<std::string> killers;
  for (const TestGroup& group : profile_.groups) {
    if (is_seen && !group.sees[cell]) continue;
    TrialRecord record = run_tests({.line = group.line, .cpu_limit = cpu_limit(stated_, group.cpu)});
    if (record.cancelled()) return record;
    if (kills(cell, record, group)) killers.push_back(group.name());
  }
  note_killers(state_, cell, std::move(killers));
  return whole;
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
  note_killers(state_, cell, {profile_.groups[group].name()});
  const auto joined = behind_earlier_tests(cell, std::span(profile_.groups).first(group + 1));
  if (!joined) return alone;
  const bool is_whole = joined->line.empty();
  TrialRecord record = is_whole
                           ? run_whole(run_tests, IfBusy::Cut)
                           : run_tests({.line = joined->line, .cpu_limit = cpu_limit(stated_, joined->cpu)});
  // Nothing gets past an earlier test's hang, so it cannot hide the fault either.
  if (record.suite.kind == JobEnding::Kind::TimedOut) return alone;
  if (is_whole || record.cancelled() || record.lost_switch || kills(cell, record, *joined)) return record;
  return std::nullopt;
}

std::optional<TrialRecord> KillSearch::run_groups(std::size_t cell, const RunTests& run_tests) {
  const GroupOrder order =
      order_for(cell, profile_.groups, profile_.duration, hint_for(state_, cell).value_or(""));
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
  return hang->suite.kind == JobEnding::Kind::Exited && !hang->lost_switch
             ? run_whole(run_tests, IfBusy::FullTime)
             : hang;
}

TrialRecord KillSearch::run_whole(const RunTests& run_tests, IfBusy if_busy) {
  const bool has_full_time = if_busy == IfBusy::FullTime;
  const TestRun test{.cpu_limit = has_full_time ? Milliseconds(0) : cpu_limit(stated_, profile_.cpu),
                     .stop_at_failure_beyond = trust_ == Trust::Earned ? &baseline_ : nullptr,
                     .has_full_time = has_full_time,
                     .go_on_unless_failed_beyond = if_busy == IfBusy::GoOn ? &baseline_ : nullptr};
  TrialRecord record = run_tests(test);
  if (record.suite.kind == JobEnding::Kind::Exited && shows_failed_check(baseline_, *record.transcript)) {
    Trust untried = Trust::NotYet;
    if (record.suite.success()) trust_ = Trust::Lost;
    trust_.compare_exchange_strong(untried, Trust::Earned);
  }
  return record;
}

}  // namespace reproof
