#include "runner/schedule/resume_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <set>
#include <utility>

#include "support/shell_status.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// Extra runs with no mutant take at most one part in this many of a run's time.
constexpr int work_per_green_run = 20;
/// Less than this is quicker to run again than to protect.
constexpr Milliseconds least_at_stake{1000};

/// A scheduler that ends a job signals all of its processes, and the suite may get that before we do.
bool was_ended_from_outside(const JobEnding& ending) {
  return ending.kind == JobEnding::Kind::Exited &&
         std::ranges::count(std::array{SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGTERM},
                            fatal_signal(ending.status)) > 0;
}

bool is_green(const Trial& trial) { return trial.build.success() && trial.suite.success(); }

}  // namespace

ResumeLog::ResumeLog(RunState& state, SavedResults& store, bool resumes, const RunClock& clock,
                     Progress& progress)
    : plan_(state.plan),
      resumes_(resumes),
      clock_(clock),
      progress_(progress),
      state_(state),
      store_(store),
      suites_(plan_.suites.size()) {}

std::string ResumeLog::baseline_of(std::size_t cell) const {
  const CellState& state = state_.cells[cell];
  const MeasuredBaseline& baseline = *state_.suites[plan_.cells[cell].suite].baseline;
  return fmt::format("{} {} {} {} {}", state.baseline.checks.marks,
                     static_cast<int>(state.baseline.checks.named), baseline.host_network,
                     baseline.is_switched, state.is_switched);
}

void ResumeLog::restore() {
  if (!resumes_) return;
  const std::scoped_lock lock(mutex_);
  std::size_t reused = 0;
  std::size_t unsettled = 0;
  std::size_t unlike = 0;
  for (std::size_t cell = 0; cell < plan_.cells.size(); ++cell) {
    const auto entry = store_.inherited().find(plan_.cells[cell].mutation->id);
    if (entry == store_.inherited().end() || !state_.is_waiting(cell)) continue;
    CellState& state = state_.cells[cell];
    const std::size_t suite = plan_.cells[cell].suite;
    if (state.is_switched != state_.suites[suite].baseline->is_switched) continue;
    const SavedCell& saved = entry->second;
    if (!saved.is_settled || state_.suites[suite].failed_unmutated) {
      ++unsettled;
    } else if (saved.baseline != baseline_of(cell)) {
      ++unlike;
    } else {
      ++reused;
      state.observation.trials = saved.trials;
      state.duration = saved.duration;
      state.log = saved.log;
    }
  }
  if (!store_.refusal().empty() && !std::exchange(has_spoken_, true))
    progress_.notice("--resume starts afresh: " + store_.refusal());
  if (reused + unsettled + unlike == 0) return;
  std::string message = "--resume reuses " + counted(reused, "result");
  if (unsettled > 0) message += fmt::format("; not {} that no run without a mutant had confirmed", unsettled);
  if (unlike > 0) message += fmt::format("; not {} whose baseline has changed", unlike);
  progress_.notice(message);
}

void ResumeLog::await_load(std::size_t suite, bool awaits) {
  const std::scoped_lock lock(mutex_);
  suites_[suite].awaits_load = awaits;
}

void ResumeLog::clear_of_load(std::size_t cell) {
  const std::scoped_lock lock(mutex_);
  settle_waiting(suites_[plan_.cells[cell].suite], [&](Waiting& result) {
    if (result.cell == cell) result.awaits_load = false;
  });
}

bool ResumeLog::is_worth_saving(std::size_t cell) const {
  const CellState& state = state_.cells[cell];
  // Wire evidence is gathered at the end, from tallies that are not saved.
  const bool needs_wire = passed(state_.grade_of(cell)) && !state.wire.windows.empty();
  // Nor are schedules.
  if (!state.explored.schedule.empty() || state.explored.passing) return false;
  return !clock_.was_signalled() && !state.observation.obstacle && !needs_wire &&
         std::ranges::none_of(state.observation.trials, [](const Trial& trial) {
           return trial.cancelled() || was_ended_from_outside(trial.build) ||
                  was_ended_from_outside(trial.suite);
         });
}

void ResumeLog::note_cell(std::size_t cell, Moment start) {
  const CellState& state = state_.cells[cell];
  const bool has_passed =
      passed(state_.grade_of(cell)) && std::ranges::all_of(state.observation.trials, is_green);
  const std::size_t suite = plan_.cells[cell].suite;
  if (has_passed) note_green(suite, start);
  if (!is_worth_saving(cell)) return;
  const std::scoped_lock lock(mutex_);
  store_.save(plan_.cells[cell].mutation->id,
              {baseline_of(cell), state.observation.trials, state.duration, state.log, has_passed});
  SuiteAccount& account = suites_[suite];
  account.last_cell = state.duration;
  // The baseline's time may include a cold build.
  if (account.green_run == Milliseconds(0))
    account.green_run = std::min(state_.suites[suite].baseline->result.duration, state.duration);
  has_advanced_ = has_advanced_ || has_passed;
  if (has_passed || account.is_unsteady) return;
  account.waiting.push_back({cell, clock_.now(), account.awaits_load});
  account.at_stake += state.duration;
  ++account.results_at_stake;
}

void ResumeLog::note_green(std::size_t suite, Moment start) {
  const std::scoped_lock lock(mutex_);
  SuiteAccount& account = suites_[suite];
  account.green_run = std::chrono::ceil<Milliseconds>(clock_.now() - start);
  settle_waiting(account, [&](Waiting& result) {
    if (result.since <= start) result.awaits_green = false;
  });
  account.at_stake = {};
  account.results_at_stake = 0;
}

void ResumeLog::note_unsteady(std::size_t suite) {
  const std::scoped_lock lock(mutex_);
  SuiteAccount& account = suites_[suite];
  if (std::exchange(account.is_unsteady, true)) return;
  account.waiting.clear();
  account.results_at_stake = 0;
  // Other threads are writing their cells' trials, so passes are withdrawn with the rest.
  std::vector<std::string> ids;
  for (const std::size_t cell : state_.suites[suite].cells) ids.push_back(plan_.cells[cell].mutation->id);
  store_.set_settled(ids, false);
}

void ResumeLog::settle(const std::vector<std::size_t>& cells) {
  std::map<std::size_t, std::set<std::size_t>> by_suite;
  for (const std::size_t cell : cells) by_suite[plan_.cells[cell].suite].insert(cell);
  const std::scoped_lock lock(mutex_);
  for (const auto& own : by_suite)
    settle_waiting(suites_[own.first], [&](Waiting& result) {
      if (own.second.contains(result.cell)) result.awaits_load = result.awaits_green = false;
    });
}

void ResumeLog::withdraw(const std::vector<std::size_t>& cells) {
  const std::set<std::size_t> doubted(cells.begin(), cells.end());
  const std::scoped_lock lock(mutex_);
  for (SuiteAccount& account : suites_)
    std::erase_if(account.waiting, [&](const Waiting& result) { return doubted.contains(result.cell); });
}

void ResumeLog::settle_waiting(SuiteAccount& account, const std::function<void(Waiting&)>& update) {
  std::ranges::for_each(account.waiting, update);
  std::vector<std::string> ids;
  std::erase_if(account.waiting, [&](const Waiting& result) {
    if (result.awaits_load || result.awaits_green) return false;
    ids.push_back(plan_.cells[result.cell].mutation->id);
    return true;
  });
  if (ids.empty()) return;
  store_.set_settled(ids, true);
  has_advanced_ = true;
}

bool ResumeLog::wants_green_run(std::size_t suite) {
  const std::scoped_lock lock(mutex_);
  SuiteAccount& account = suites_[suite];
  if (account.results_at_stake == 0) return false;
  const bool is_due = account.at_stake >= std::max(least_at_stake, work_per_green_run * account.green_run);
  const bool is_last_chance =
      clock_.time_left() && 2 * (account.last_cell + account.green_run) > *clock_.time_left();
  // A run that is broken off again and again must still get on: it asks after 1, 2, 4, 8 and 16 results.
  constexpr std::size_t early_requests = 5;
  const bool is_early = resumes_ && account.green_runs_asked < early_requests &&
                        account.results_at_stake >= std::size_t{1} << account.green_runs_asked;
  if (!is_due && !is_last_chance && !is_early) return false;
  ++account.green_runs_asked;
  account.at_stake = {};
  account.results_at_stake = 0;
  return true;
}

void ResumeLog::note_deadline() {
  const std::scoped_lock lock(mutex_);
  if (!resumes_ || has_advanced_) return;
  progress_.notice(
      "this run saved no new result; to get on, it needs time for the baselines, one cell and the runs with "
      "no mutant around it");
}

}  // namespace reproof
