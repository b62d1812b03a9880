#include "relay/explore/arrangement.hpp"

namespace reproof::explore {
namespace {

/// Only a replay that diverges has to wait this out.
constexpr std::chrono::seconds replay_patience{1};

/// The last step that came on its connection before it was answered; or `none`.
size_t last_sent_during(size_t step, const Trace& trace) {
  const Step& own = trace.steps[step];
  const Duration end =
      own.request.has_reply && !own.blocked && own.done != Duration::max() ? own.done : own.delivered;
  size_t last = none;
  for (size_t n = step + 1; n < trace.steps.size(); ++n) {
    if (trace.steps[n].connection == own.connection && trace.steps[n].arrived <= end) last = n;
  }
  return last;
}

}  // namespace

Arrangement::Arrangement(const Trace& trace, const Calibration& calibration)
    : trace_(trace),
      calibration_(calibration),
      schedule_{.patience = calibration.patience(),
                .pooled = calibration.pooled || calibration.multiplexed(),
                .multiplexed = calibration.multiplexed()},
      entry_of_(trace.steps.size(), none) {}

Arrangement& Arrangement::keep(size_t count) {
  kept_ = count;
  for (size_t n = 0; n < count; ++n) {
    add(n);
    const Step& step = trace_.steps[n];
    schedule_.entries.back().prompt = !step.blocked && step.done != Duration::max();
  }
  return *this;
}

Arrangement& Arrangement::add(size_t step, Entry::Role role) {
  if (entry_of_[step] != none) return *this;
  const Step& was = trace_.steps[step];
  entry_of_[step] = steps_.size();
  steps_.push_back(step);
  const std::string text = calibration_.pattern_of(was.request.text);
  const bool is_steady = calibration_.steady_marks.contains({text, was.request.mark});
  schedule_.entries.push_back({.text = text,
                               .mark = is_steady ? was.request.mark : std::uint8_t{0},
                               .rank = was.rank,
                               .role = role,
                               .fault = role == Entry::Role::Later ? Fault::None : was.fault});
  return *this;
}

Arrangement& Arrangement::reverse(const Race& race) {
  for (const size_t step : race.ahead) {
    add(step, std::ranges::binary_search(race.needed, step) ? Entry::Role::Ordered : Entry::Role::Optional);
    const Duration gap = trace_.steps[step].arrived - trace_.steps[race.first].arrived;
    schedule_.patience = std::max(schedule_.patience, calibration_.patience(gap));
  }
  return add(race.first);
}

Arrangement& Arrangement::with(Fault fault) {
  schedule_.entries.back().fault = fault;
  return *this;
}

Schedule Arrangement::finish() {
  // A request that was held for another waits as long again.
  for (const size_t step : steps_) {
    const Step& was = trace_.steps[step];
    if (step + 1 < trace_.steps.size() && trace_.steps[step + 1].rank < was.rank)
      schedule_.patience =
          std::max(schedule_.patience, calibration_.patience(was.arrived - trace_.steps[step + 1].arrived));
  }
  for (size_t step = 0; step < trace_.steps.size(); ++step) add(step, Entry::Role::Later);
  for (size_t n = 0; n < steps_.size(); ++n) {
    if (const size_t parent = trace_.steps[steps_[n]].parent; parent != none)
      schedule_.entries[n].parent = entry_of_[parent];
  }
  // Only the same holds bring the same order of sending about.
  for (size_t n = 0; n < kept_ && schedule_.multiplexed; ++n) {
    if (const size_t last = last_sent_during(n, trace_); last != none)
      schedule_.entries[n].awaits = entry_of_[last];
  }
  return schedule_;
}

Schedule replay_schedule(const Trace& trace, const Calibration& calibration) {
  Schedule schedule = Arrangement(trace, calibration).keep(trace.steps.size()).finish();
  schedule.patience = 2 * schedule.patience + replay_patience;
  schedule.is_replay = true;
  for (size_t n = 0; n < trace.steps.size(); ++n) {
    const Step& step = trace.steps[n];
    const auto is_rival = [&](const Step& other) {
      return (schedule.multiplexed ? &other != &step : other.connection != step.connection) &&
             other.conflicts(step);
    };
    if (schedule.multiplexed) schedule.entries[n].parent = step.previous;
    if (step.fault == Fault::None && std::ranges::none_of(trace.steps, is_rival))
      schedule.entries[n].role = Entry::Role::Optional;
  }
  return schedule;
}

}  // namespace reproof::explore
