#include "relay/explore/director.hpp"

#include <tuple>
#include <utility>

#include "relay/rule.hpp"

namespace reproof::explore {
namespace {

using namespace std::chrono_literals;
using relay::Moment;
using relay::Time;

/// How long others wait for a request: one that may block, one that should not, and one that has no reply.
constexpr Duration blocking_wait = 100ms;
constexpr Duration prompt_wait = 2s;
constexpr Duration unanswered_wait = 20ms;
/// For a blocked request to end, once one that may have freed it has.
constexpr Duration waking_wait = 30ms;
/// How much longer a test that is at work is waited for, and how often it is looked at.
constexpr Duration busy_wait = 1500ms;
constexpr Duration busy_poll = 10ms;

}  // namespace

Director::Director(Schedule schedule, std::function<bool()> is_busy, int crowding)
    : schedule_(std::move(schedule)),
      is_busy_(std::move(is_busy)),
      crowding_(crowding),
      entries_(schedule_.entries.size()) {}

Duration Director::since_start(Time time) const {
  return std::chrono::duration_cast<Duration>(time - start_);
}

const Entry* Director::entry_of(const Step& step) const {
  return step.entry == none ? nullptr : &schedule_.entries[step.entry];
}

bool Director::is_leading() const {
  return trace_.followed() && turn_ < entries_.size() && schedule_.entries[turn_].role != Entry::Role::Later;
}

/// How unlikely it is that the connection's next request is that entry. Nothing if it cannot be.
std::optional<int> Director::distance(const Connection& connection, size_t entry) const {
  const size_t parent = schedule_.entries[entry].parent;
  if (parent == none ? !connection.used : parent == connection.last_entry) return 0;
  // The client has changed connections.
  if (schedule_.entries[entry].role == Entry::Role::Later && !schedule_.pooled) return std::nullopt;
  if (parent == none || entries_[parent].step != none) return 1;
  return schedule_.pooled ? std::optional(2) : std::nullopt;
}

size_t Director::best_entry(const Connection& connection, const Request& request) const {
  size_t best = none;
  std::tuple<int, bool, size_t> best_score;
  for (size_t n = 0; n < entries_.size(); ++n) {
    const Entry& entry = schedule_.entries[n];
    const auto far = entries_[n].claimed ? std::nullopt : distance(connection, n);
    if (!far) continue;
    const std::tuple score(*far, entry.mark != request.mark, entry.rank);
    if ((best != none && score >= best_score) || !relay::matches_pattern(entry.text, request.text)) continue;
    best = n;
    best_score = score;
  }
  return best;
}

void Director::arrive(std::uint64_t id, std::uint64_t connection, Request request, Time now) {
  if (arrivals_ == 0) start_ = now;
  if (arrivals_ == max_steps) {
    note_blind("a run has more than " + std::to_string(max_steps) +
               " requests, and the later ones pass untouched");
    deliveries_.push_back({id});
    return;
  }
  last_event_ = now;
  Connection& from = connections_[connection];
  const size_t entry = best_entry(from, request);
  if (entry != none) entries_[entry].claimed = true;
  from.last_entry = entry;
  from.used = true;
  held_.push_back({id,
                   {.request = std::move(request),
                    .connection = connection,
                    .entry = entry,
                    .rank = arrivals_++,
                    .arrived = since_start(now)}});
}

void Director::end_flights(const std::function<bool(const InFlight&)>& ends, Time now) {
  std::vector<size_t> ended;
  std::erase_if(in_flight_, [&](const InFlight& flight) {
    if (ends(flight)) ended.push_back(flight.step);
    return ends(flight);
  });
  for (const size_t index : ended) {
    Step& step = trace_.steps[index];
    step.done = since_start(last_event_ = now);
    for (InFlight& other : in_flight_) {
      const Step& waiting = trace_.steps[other.step];
      if (waiting.request.has_reply && waiting.conflicts(step))
        other.overdue = std::max(other.overdue, now + waking_wait);
    }
  }
}

void Director::answer(std::uint64_t id, Time now) {
  end_flights([&](const InFlight& flight) { return flight.id == id; }, now);
}

void Director::close(std::uint64_t connection, Time now) {
  const size_t dropped =
      std::erase_if(held_, [&](const Held& held) { return held.step.connection == connection; });
  if (dropped > 0 && !connections_[connection].doomed) trace_.abandoned = true;
  end_flights([&](const InFlight& flight) { return trace_.steps[flight.step].connection == connection; },
              now);
  connections_.erase(connection);
}

void Director::note_blind(const std::string& why) {
  if (trace_.blind.empty()) trace_.blind = why;
}

Director::HeldAt Director::first_of(std::uint64_t connection) {
  return std::ranges::find_if(held_, [&](const Held& held) { return held.step.connection == connection; });
}

bool Director::can_go(const Step& step, Moment& moment) {
  const Entry* entry = entry_of(step);
  if (connections_[step.connection].doomed) return false;
  if (entry != nullptr && !moment.reached(start_ + step.arrived + entry->delay)) return false;
  if (entry != nullptr && entry->awaits != none && !entries_[entry->awaits].claimed && trace_.followed() &&
      !is_silent_for(schedule_.patience, moment)) {
    return false;
  }
  // A cut would take the connection's earlier replies with it.
  const bool cuts = entry != nullptr && entry->fault != Fault::None;
  return std::ranges::all_of(in_flight_, [&](const InFlight& flight) {
    const Step& earlier = trace_.steps[flight.step];
    const bool waits = earlier.connection == step.connection ? cuts : earlier.conflicts(step);
    return !waits || moment.reached(flight.overdue);
  });
}

void Director::deliver(HeldAt held, Time now) {
  Step step = std::move(held->step);
  const std::uint64_t id = held->id;
  held_.erase(held);
  const size_t index = trace_.steps.size();
  Connection& from = connections_[step.connection];
  step.parent = step.previous = std::exchange(from.last_step, index);
  step.delivered = since_start(last_event_ = now);
  bool prompt = !step.request.may_block;
  if (const Entry* entry = entry_of(step)) {
    entries_[step.entry].step = index;
    if (entry->parent == none) {
      step.parent = none;
    } else if (entries_[entry->parent].step != none) {
      step.parent = entries_[entry->parent].step;
    }
    if (trace_.followed()) step.fault = entry->fault;
    prompt = prompt || (entry->prompt && trace_.followed());
  }
  from.doomed = step.fault != Fault::None;

  Footprint woken;
  for (const InFlight& flight : in_flight_) {
    Step& earlier = trace_.steps[flight.step];
    if (earlier.connection == step.connection || !earlier.conflicts(step)) continue;
    earlier.blocked = true;
    // A blocked request acts as part of the one that frees it.
    if (earlier.request.has_reply) woken.add(earlier.request.footprint);
  }
  step.request.footprint.add(woken);
  const Duration wait = !step.request.has_reply ? crowding_ * unanswered_wait
                        : prompt                ? prompt_wait
                                                : blocking_wait;
  in_flight_.push_back({id, index, now + wait});
  deliveries_.push_back({id, step.fault});
  trace_.steps.push_back(std::move(step));
}

bool Director::is_silent_for(Duration time, Moment& moment) {
  if (!std::ranges::all_of(in_flight_,
                           [&](const InFlight& flight) { return moment.reached(flight.overdue); }))
    return false;
  if (!moment.reached(last_event_ + time)) return false;
  if (moment.now >= last_event_ + time + busy_wait || !is_busy_ || !is_busy_()) return true;
  return moment.reached(moment.now + busy_poll);
}

/// False if the entry whose turn it is must still be waited for.
bool Director::take_turn(Moment& moment) {
  const Entry& entry = schedule_.entries[turn_];
  if (entries_[turn_].step != none) {
    ++turn_;
    return true;
  }
  const auto wanted = std::ranges::find_if(held_, [&](const Held& held) { return held.step.entry == turn_; });
  if (wanted != held_.end()) {
    const auto next = first_of(wanted->step.connection);
    if (!can_go(next->step, moment)) return false;
    deliver(next, moment.now);
    return true;
  }
  if (held_.empty()) return false;
  if (entry.role == Entry::Role::Ordered) {
    if (!is_silent_for(schedule_.patience, moment)) return false;
    trace_.missed = turn_;
    return true;
  }
  const bool orphan = entry.parent != none && entries_[entry.parent].step == none;
  if (!orphan && !is_silent_for(schedule_.is_replay ? reaction_time : schedule_.patience, moment))
    return false;
  entries_[turn_++].skipped = true;
  return true;
}

std::vector<Director::Delivery> Director::advance(Moment& moment) {
  for (size_t before = none; before != trace_.steps.size();) {
    before = trace_.steps.size();
    while (is_leading() && take_turn(moment)) continue;
    const bool leading = is_leading();
    std::vector<std::uint64_t> stopped;
    for (auto next = held_.begin(); next != held_.end();) {
      const auto held = next++;
      const Step& step = held->step;
      if (std::ranges::find(stopped, step.connection) != stopped.end()) continue;
      const bool is_free =
          !leading || (step.entry == none ? schedule_.is_replay : entries_[step.entry].skipped);
      if (is_free && can_go(step, moment)) {
        deliver(held, moment.now);
      } else {
        stopped.push_back(step.connection);
      }
    }
  }
  return std::exchange(deliveries_, {});
}

Trace Director::trace() const {
  Trace trace = trace_;
  trace.abandoned = trace.abandoned || !held_.empty();
  for (size_t n = turn_; n < entries_.size() && trace.followed(); ++n) {
    if (schedule_.entries[n].role == Entry::Role::Ordered && entries_[n].step == none) trace.missed = n;
  }
  return trace;
}

}  // namespace reproof::explore
