#include "runner/schedule/kill_search.hpp"

#include <algorithm>

#include "mutator/generate/switch_table.hpp"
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

KillSearch::KillSearch(const Trials& trials, std::size_t suite, SuiteProfile profile)
    : trials_(trials),
      stated_(trials.plan.suites[suite].limits),
      baseline_(*trials.state_.suites[suite].baseline->transcript),
      profile_(std::move(profile)),
      trust_(profile_.may_stop_early ? Trust::NotYet : Trust::Lost) {}

TrialRecord KillSearch::run(unsigned worker, std::size_t cell, CellLog& log) {
  auto decided = run_parts(worker, cell, log);
  return decided ? std::move(*decided) : run_whole(worker, cell, log);
}

std::optional<TrialRecord> KillSearch::run_parts(unsigned worker, std::size_t cell, CellLog& log) const {
  const GroupOrder route =
      order_for(trials_.state_.cells[cell].in_schemata->slot, profile_.parts, profile_.duration);
  std::optional<TrialRecord> hang;
  std::size_t hung_part = profile_.parts.size();
  for (std::size_t step = 0; step < route.parts.size() && (hang || step < route.worthwhile); ++step) {
    // The whole command would not get past a hang either, but an earlier test may fail before it.
    if (route.parts[step] > hung_part) continue;
    const TestGroup& part = profile_.parts[route.parts[step]];
    TrialRecord record =
        trials_.run_mutant(worker, cell, log, {.line = part.line, .cpu_limit = cpu_limit(stated_, part.cpu)});
    if (record.cancelled() || !scan::read_mutant_table(record.table)) return record;
    if (is_kill(trials_.state_.read(cell, record)) && record.suite.duration < part.patience) return record;
    if (record.suite.kind == JobEnding::Kind::TimedOut) {
      if (!part.follows_no_gap) return std::nullopt;
      hang = std::move(record);
      hung_part = route.parts[step];
    }
  }
  return hang;
}

TrialRecord KillSearch::run_whole(unsigned worker, std::size_t cell, CellLog& log) {
  const TestRun test{.cpu_limit = cpu_limit(stated_, profile_.cpu),
                     .stop_at_failure_beyond = trust_ == Trust::Earned ? &baseline_ : nullptr};
  TrialRecord record = trials_.run_mutant(worker, cell, log, test);
  if (record.suite.kind == JobEnding::Kind::Exited && shows_failed_check(baseline_, *record.transcript)) {
    Trust untried = Trust::NotYet;
    if (record.suite.success()) trust_ = Trust::Lost;
    trust_.compare_exchange_strong(untried, Trust::Earned);
  }
  return record;
}

}  // namespace reproof
