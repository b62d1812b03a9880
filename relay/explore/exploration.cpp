#include "relay/explore/exploration.hpp"

#include <fmt/format.h>

#include <exception>
#include <tuple>
#include <utility>

namespace reproof::explore {
namespace {

/// Before shrinking, and again after it.
constexpr int confirming_replays = 2;
/// Then the two orders take turns. A test that fails at random gets through all this less than once in 500.
constexpr int confirming_turns = 2;
constexpr size_t max_shrinking_runs = 16;
constexpr const char* held_too_long = "some runs failed only because a request was held, as by a timeout";

/// Ends an exploration from any depth.
struct Ended : std::exception {
  Ended(Outcome as, std::string because) : outcome(as), why(std::move(because)) {}

  Outcome outcome;
  std::string why;
};

std::string describe_red(const RunResult& run) { return describe_failure(run.failure, run.red_checks); }

/// Details may follow a check's name, and differ from run to run.
bool fails_alike(const RunResult& a, const RunResult& b) {
  const auto name = [](const RunResult& run) {
    return run.red_checks.empty() ? run.failure
                                  : run.red_checks.front().substr(0, run.red_checks.front().find(": "));
  };
  return a.red() && b.red() && name(a) == name(b);
}

/// Each request waits as long as its twin in `trace` did.
Schedule with_holds_of(const Trace& trace, Schedule schedule) {
  const std::vector<size_t> places = plain_places(trace, schedule);
  for (size_t n = 0; n < places.size(); ++n) {
    if (places[n] != none)
      schedule.entries[places[n]].delay = trace.steps[n].delivered - trace.steps[n].arrived;
  }
  return schedule;
}

/// The same, without changing the order. On a connection that clients share, the hold is what changes it:
/// there it ends in good time, and the connection's last request is held as long instead.
Schedule plain_with_holds_of(const Trace& trace, const Schedule& plain) {
  Schedule schedule = with_holds_of(trace, plain);
  const std::vector<size_t> places = plain_places(trace, plain);
  for (size_t n = 0; n < places.size() && plain.multiplexed; ++n) {
    const Step* behind = trace.queued_behind(n);
    if (behind == nullptr || places[n] == none) continue;
    const Step& step = trace.steps[n];
    size_t last = places[n];
    for (size_t other = 0; other < places.size(); ++other) {
      if (places[other] != none && trace.steps[other].connection == step.connection)
        last = std::max(last, places[other]);
    }
    schedule.entries[places[n]].delay = (behind->arrived - step.arrived) / 2;
    schedule.entries[last].delay = std::max(schedule.entries[last].delay, step.delivered - step.arrived);
  }
  return schedule;
}

Ended divergence(const Schedule& schedule, const Trace& trace) {
  return {Outcome::Diverged, fmt::format("step {} of the schedule, `{}`, did not come", trace.missed + 1,
                                         schedule.entries[trace.missed].text)};
}

/// The runs that decide whether a failure follows its schedule.
class Confirmation {
 public:
  Confirmation(const RunSchedules& run, Schedule plain) : run_(run), plain_(std::move(plain)) {}

  [[nodiscard]] RunResult run(const Schedule& schedule) const {
    RunResult result = std::move(run_({schedule}).front());
    if (result.cancelled)
      throw Ended{Outcome::Stopped, "the run was stopped while a failure was being confirmed"};
    return result;
  }

  /// The first run that passes or diverges; else the last.
  [[nodiscard]] RunResult replay(const Schedule& schedule, int times) const {
    RunResult result = run(schedule);
    while (--times > 0 && reproduces(result)) result = run(schedule);
    return result;
  }

  static bool reproduces(const RunResult& result) { return result.red() && result.trace.followed(); }

  /// True if the plain order fails as well when its requests are held as long.
  [[nodiscard]] bool is_caused_by_holding(const RunResult& failed, Outcome if_plain_fails) {
    const Schedule held = plain_with_holds_of(failed.trace, plain_);
    if (!run(held).red()) return false;
    require_only_held_fails(held, plain_, if_plain_fails);
    return true;
  }

  [[nodiscard]] RunResult passing_run() const {
    RunResult plain = run(plain_);
    if (plain.red()) throw Ended{Outcome::Flaky, "the plain order fails too (" + describe_red(plain) + ")"};
    return plain;
  }

  [[nodiscard]] RunResult shrunk(RunResult failed, const Calibration& calibration) const {
    size_t runs = 0;
    for (bool smaller = true; std::exchange(smaller, false);) {
      for (const Schedule& schedule : simpler_schedules(failed.trace, plain_, calibration)) {
        if (runs++ >= max_shrinking_runs) return failed;
        RunResult result = run(schedule);
        smaller = fails_alike(result, failed) &&
                  distance_from(plain_, result.trace) < distance_from(plain_, failed.trace);
        if (!smaller) continue;
        failed = std::move(result);
        break;
      }
    }
    return failed;
  }

  [[nodiscard]] Finding finding(const Schedule& schedule, const RunResult& failed) const {
    const RunResult passing = passing_run();
    return {{schedule, plain_},
            failed.failure,
            failed.red_checks,
            shown_steps(failed.trace, plain_),
            shown_beside(passing.trace, failed.trace, plain_)};
  }

  /// Nothing if the holding caused the failure.
  [[nodiscard]] std::optional<Finding> confirm(const Schedule& tried, const RunResult& first,
                                               const Calibration& calibration) {
    const Schedule whole = replay_schedule(first.trace, calibration);
    const RunResult again = replay(whole, confirming_replays);
    if (!reproduces(again)) {
      if (again.trace.followed() && fails_when_held(tried, first, whole)) return std::nullopt;
      throw unsteadiness(first, whole, again);
    }
    if (is_caused_by_holding(again, Outcome::Flaky)) return std::nullopt;

    const RunResult least = shrunk(again, calibration);
    if (distance_from(plain_, least.trace) < distance_from(plain_, again.trace)) {
      const Schedule simple = replay_schedule(least.trace, calibration);
      const RunResult last = replay(simple, confirming_replays);
      if (reproduces(last) && !is_caused_by_holding(last, Outcome::Flaky))
        return steady_finding(simple, last);
    }
    return steady_finding(whole, again);
  }

 private:
  [[nodiscard]] Finding steady_finding(const Schedule& schedule, const RunResult& failed) const {
    for (int turn = 0; turn < confirming_turns; ++turn) {
      std::ignore = passing_run();
      const RunResult again = run(schedule);
      if (!reproduces(again)) throw unsteadiness(failed, schedule, again);
    }
    return finding(schedule, failed);
  }

  /// A search holds requests for orders that prove impossible, and a replay does not.
  [[nodiscard]] bool fails_when_held(const Schedule& tried, const RunResult& first, const Schedule& whole) {
    // A request that its client gave up on is no step.
    const Schedule held = first.trace.abandoned ? tried : with_holds_of(first.trace, whole);
    if (!fails_alike(run(held), first)) return false;
    require_only_held_fails(held, whole, Outcome::Flaky);
    return true;
  }

  /// `held` has just failed. No steady rhythm of failures fits this turn of runs.
  void require_only_held_fails(const Schedule& held, const Schedule& free, Outcome if_free_fails) {
    if (holds_can_fail_) return;
    for (const bool holds : {false, false, true, false, true, true}) {
      const RunResult result = run(holds ? held : free);
      if (result.red() == holds) continue;
      throw holds ? Ended(Outcome::Flaky, "one order failed once and passed once")
                  : Ended(if_free_fails, "an order that had passed failed (" + describe_red(result) + ")");
    }
    holds_can_fail_ = true;
  }

  static Ended unsteadiness(const RunResult& first, const Schedule& schedule, const RunResult& replayed) {
    Ended ended =
        replayed.trace.followed() ? Ended{Outcome::Flaky, "it passed"} : divergence(schedule, replayed.trace);
    ended.why =
        fmt::format("a run failed ({}), but in a replay of its order {}", describe_red(first), ended.why);
    return ended;
  }

  const RunSchedules& run_;
  Schedule plain_;
  /// Once that has been shown, one run is enough to blame the holding.
  bool holds_can_fail_ = false;
};

void require_fit_plain(const RunResult& plain) {
  if (plain.red()) throw Ended{Outcome::RedBaseline, describe_red(plain)};
  if (plain.trace.steps.empty())
    throw Ended{Outcome::NoTraffic,
                plain.trace.blind.empty() ? "no request crossed the relay" : plain.trace.blind};
}

/// Counts its runs in `exploration`, which thus has them however it ends.
void search_into(Exploration& exploration, const ExploreOptions& options, const RunSchedules& run) {
  Search search(options.search);
  Trace plain;
  std::optional<Confirmation> confirmation;
  while (exploration.runs < options.runs && (exploration.runs == 0 || !options.is_out_of_time())) {
    std::vector<Search::Attempt> attempts;
    std::vector<Schedule> schedules;
    while (attempts.size() < std::min(options.jobs, options.runs - exploration.runs)) {
      auto attempt = search.next();
      if (!attempt) break;
      schedules.push_back(attempt->schedule);
      attempts.push_back(std::move(*attempt));
    }
    if (attempts.empty()) break;
    const std::vector<RunResult> results = run(schedules);
    for (size_t n = 0; n < results.size(); ++n) {
      const RunResult& result = results[n];
      if (result.cancelled) throw Ended{Outcome::Stopped, "the search was stopped"};
      if (++exploration.runs == 1) {
        require_fit_plain(result);
        plain = result.trace;
      }
      search.record(attempts[n], result.trace);
      if (!result.red()) continue;
      Trace failing = result.trace;
      if (attempts[n].kind == Search::Attempt::Kind::Probe) calibrate(plain, failing);
      if (!confirmation) confirmation.emplace(run, replay_schedule(plain, search.calibration()));
      exploration.finding = confirmation->confirm(
          attempts[n].schedule, {failing, result.failure, result.red_checks}, search.calibration());
      if (exploration.finding) return;
      exploration.why = held_too_long;
      if (attempts[n].kind == Search::Attempt::Kind::Probe) search.discard_probe();
    }
  }
  if (exploration.why.empty()) exploration.why = search.doubt();
  exploration.exhausted = exploration.why.empty() && search.exhausted();
}

void replay_into(Exploration& exploration, const Reproduction& reproduction, const RunSchedules& run) {
  Confirmation confirmation(run, reproduction.plain);
  const RunResult first = confirmation.run(reproduction.failing);
  exploration.runs = 1;
  if (first.trace.steps.empty()) require_fit_plain(first);
  if (!first.trace.followed()) throw divergence(reproduction.failing, first.trace);
  if (!first.red()) return;
  const RunResult again = confirmation.run(reproduction.failing);
  if (!again.trace.followed()) throw divergence(reproduction.failing, again.trace);
  if (!again.red())
    throw Ended{Outcome::Flaky, "the schedule failed once (" + describe_red(first) + ") and passed once"};
  if (confirmation.is_caused_by_holding(again, Outcome::RedBaseline)) {
    exploration.why = held_too_long;
  } else {
    exploration.finding = confirmation.finding(reproduction.failing, again);
  }
}

Exploration concluded(const std::function<void(Exploration&)>& work) {
  Exploration exploration;
  try {
    work(exploration);
  } catch (const Ended& ended) {
    return {.outcome = ended.outcome, .runs = exploration.runs, .why = ended.why};
  }
  if (exploration.finding)
    return {.outcome = Outcome::Found, .runs = exploration.runs, .finding = exploration.finding};
  return exploration;
}

}  // namespace

std::string describe_failure(const std::string& failure, const std::vector<std::string>& red_checks) {
  return red_checks.empty() ? failure : "red at \"" + red_checks.front() + "\"";
}

Exploration search_for_failure(const ExploreOptions& options, const RunSchedules& run) {
  return concluded([&](Exploration& exploration) { search_into(exploration, options, run); });
}

Exploration replay_failure(const Reproduction& reproduction, const RunSchedules& run) {
  return concluded([&](Exploration& exploration) { replay_into(exploration, reproduction, run); });
}

}  // namespace reproof::explore
