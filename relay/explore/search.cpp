#include "relay/explore/search.hpp"

#include <span>
#include <utility>

namespace reproof::explore {
namespace {

/// Nearly all races need no more changes. Past them, every third run is random.
constexpr size_t likely_changes = 2;
constexpr size_t random_share = 3;
constexpr size_t most_random_holds = 3;
constexpr const char* given_up = "a client gave up on a request that was held";

std::uint64_t mixed(std::uint64_t name, std::uint64_t more) { return hash_of(std::to_string(more), name); }

/// Clients that open with the same request are told apart by their order of arrival, which misleads if an
/// earlier one waits for a request that is held. This takes the first to come for the one that is awaited.
/// False if that changes nothing.
bool favour_ordered(Schedule& schedule, size_t from) {
  bool changed = false;
  for (Entry& other : schedule.entries) {
    const auto is_shadowed = [&](const Entry& entry) {
      return entry.role == Entry::Role::Ordered && entry.parent == none && entry.text == other.text &&
             other.rank < entry.rank;
    };
    if (other.role == Entry::Role::Ordered || other.parent != none ||
        std::ranges::none_of(std::span(schedule.entries).subspan(from), is_shadowed)) {
      continue;
    }
    other.rank += max_steps;
    changed = true;
  }
  return changed;
}

}  // namespace

Search::Search(SearchOptions options) : options_(std::move(options)), random_(options_.seed) {}

std::optional<Search::Attempt> Search::next() {
  std::optional<Attempt> attempt;
  if (attempts_ == 0) {
    attempt = Attempt{};
  } else if (attempts_ == 1) {
    if (out_ == 0) attempt = Attempt{probe_schedule(plain_), Attempt::Kind::Probe};
  } else if (holds_taken_ < holds_.size()) {
    attempt = take_hold();
  } else if (has_change()) {
    const bool is_deep = std::get<1>(*queue_.begin()) > likely_changes;
    attempt = is_deep && attempts_ % random_share == 0 ? random_attempt() : take_change();
  } else if (out_ == 0 && ends_at_random_ && !runs_.front().trace.steps.empty()) {
    attempt = random_attempt();
  }
  if (attempt) {
    ++attempts_;
    ++out_;
  }
  return attempt;
}

void Search::record(const Attempt& attempt, Trace trace) {
  --out_;
  if (!trace.blind.empty()) note_doubt(trace.blind);
  switch (attempt.kind) {
    case Attempt::Kind::Plain:
      plain_ = std::move(trace);
      break;
    case Attempt::Kind::Probe:
      calibration_ = calibrate(plain_, trace);
      ends_at_random_ = calibration_.pooled;
      if (calibration_.pooled)
        note_doubt("clients share a pool, so which of them sent a request is not certain");
      if (trace.steps.empty()) note_doubt("the second run sent no request");
      if (trace.abandoned) note_doubt(given_up);
      for (const size_t step : calibration_.independent) add_hold_before(plain_.steps[step].previous, step);
      add_run(std::move(trace), attempt, 0);
      break;
    case Attempt::Kind::Hold:
      note_held(holds_[attempt.change], trace);
      break;
    case Attempt::Kind::Change:
      if (!trace.followed()) return note_missed(attempt, trace);
      add_run(std::move(trace), attempt, runs_[changes_[attempt.change].run].changes + 1);
      break;
    case Attempt::Kind::Random:
      break;
  }
}

void Search::discard_probe() {
  nodes_.assign(1, {});
  runs_.clear();
  changes_.clear();
  queue_.clear();
  add_run(plain_, {}, 0);
}

bool Search::exhausted() {
  return !runs_.empty() && out_ == 0 && doubt_.empty() && holds_taken_ == holds_.size() && !has_change();
}

/// For the last step before that one whose reply another step may have waited for.
void Search::add_hold_before(size_t step, size_t independent) {
  for (size_t before; (before = plain_.steps[step].previous) != none; step = before) {
    if (!plain_.steps[step].came_after_reply_to(plain_.steps[before])) continue;
    if (std::ranges::count(holds_, before, &Hold::step) == 0) holds_.push_back({before, independent});
    return;
  }
}

void Search::note_held(Hold hold, const Trace& trace) {
  const auto held = std::ranges::find(trace.steps, hold.step, &Step::entry);
  // Nothing was sent meanwhile, so holding an earlier step changes nothing either.
  if (held != trace.steps.end() && !trace.queued_behind(static_cast<size_t>(held - trace.steps.begin())))
    return;
  note_doubt("clients share a connection, so which of them sent a request is not certain");
  ends_at_random_ = true;
  add_hold_before(hold.step, hold.independent);
}

Search::Attempt Search::take_hold() {
  const Hold& hold = holds_[holds_taken_];
  Schedule schedule = Arrangement(plain_, calibration_).finish();
  schedule.entries[hold.step].delay =
      calibration_.patience(plain_.steps[hold.independent].arrived - plain_.steps[hold.step].arrived);
  return {std::move(schedule), Attempt::Kind::Hold, holds_taken_++};
}

void Search::note_doubt(const std::string& why) {
  if (doubt_.empty()) doubt_ = why;
}

void Search::note_missed(const Attempt& attempt, const Trace& trace) {
  Change change = changes_[attempt.change];
  if (trace.abandoned) note_doubt(given_up);
  if (change.favoured) return;
  if (change.race && trace.missed >= change.step) {
    impossible_.insert(rivals_of(change));
    Schedule schedule = attempt.schedule;
    change.favoured = favour_ordered(schedule, change.step);
    if (!change.favoured) return;
  } else if (std::exchange(change.retried, true)) {
    return note_doubt("the same order of requests led to different requests");
  }
  tried_.erase(key_of(change));
  add_change(std::move(change));
}

std::vector<std::uint64_t> Search::names_of(const Trace& trace, const Attempt& attempt) const {
  std::vector<std::uint64_t> names;
  std::set<std::uint64_t> taken(attempt.names.begin(), attempt.names.end());
  for (const Step& step : trace.steps) {
    if (step.entry < attempt.names.size()) {
      names.push_back(attempt.names[step.entry]);
      continue;
    }
    std::uint64_t name = mixed(hash_of(calibration_.pattern_of(step.request.text)),
                               step.parent == none ? 0 : names[step.parent]);
    while (!taken.insert(name).second) name = mixed(name, 0);
    names.push_back(name);
  }
  return names;
}

void Search::add_run(Trace trace, const Attempt& attempt, size_t changes) {
  Run run{.names = names_of(trace, attempt), .changes = changes};
  size_t first_new = none;
  for (size_t n = 0, node = 0; n < trace.steps.size(); ++n) {
    run.path.push_back(node);
    const auto is_step = [&](const Edge& edge) {
      return edge.name == run.names[n] && edge.fault == trace.steps[n].fault;
    };
    if (const auto edge = std::ranges::find_if(nodes_[node], is_step); edge != nodes_[node].end()) {
      node = edge->node;
      continue;
    }
    first_new = std::min(first_new, n);
    nodes_[node].push_back({run.names[n], trace.steps[n].fault, nodes_.size()});
    node = nodes_.size();
    nodes_.emplace_back();
  }
  if (first_new == none && !runs_.empty()) return;
  run.trace = std::move(trace);
  runs_.push_back(std::move(run));
  for (Race& race : races_of(runs_.back().trace, first_new))
    add_change({.run = runs_.size() - 1, .step = race.first, .race = std::move(race)});
  add_faults(runs_.size() - 1, first_new);
}

void Search::add_faults(size_t run, size_t from) {
  const std::vector<Step>& steps = runs_[run].trace.steps;
  const bool loses_requests = std::ranges::count(options_.faults, Fault::LostRequest) > 0;
  for (size_t n = 0, faults = 0; n < steps.size() && faults < options_.max_faults; ++n) {
    const Step& step = steps[n];
    if (step.fault != Fault::None) ++faults;
    if (n < from) continue;
    if (step.fault != Fault::None) add_change({.run = run, .step = n});
    // For a request that only reads, the two faults are one.
    const bool reply_matters =
        step.request.has_reply && !(loses_requests && step.request.footprint.writes.empty());
    for (const Fault fault : options_.faults) {
      if (fault != step.fault && (fault == Fault::LostRequest || reply_matters))
        add_change({.run = run, .step = n, .fault = fault});
    }
  }
}

void Search::add_change(Change change) {
  const Run& run = runs_[change.run];
  const bool holds_first = change.race && run.trace.steps[change.step].parent == none;
  queue_.insert({false, run.changes + 1, holds_first, changes_.size()});
  changes_.push_back(std::move(change));
}

/// The steps that need not go at this point of the run: each went at an earlier point in another run, and
/// nothing since conflicts with it.
std::set<size_t> Search::asleep_at(const Run& run, size_t step) const {
  std::set<size_t> asleep;
  for (size_t n = 0; n < step; ++n) {
    for (const Edge& edge : nodes_[run.path[n]]) {
      if (edge.name == run.names[n]) break;
      const auto later = std::ranges::find(run.names, edge.name);
      if (later != run.names.end()) asleep.insert(static_cast<size_t>(later - run.names.begin()));
    }
    std::erase_if(asleep, [&](size_t other) {
      return other <= n || run.trace.steps[other].conflicts(run.trace.steps[n]);
    });
  }
  return asleep;
}

Search::NamePair Search::rivals_of(const Change& change) const {
  const Run& run = runs_[change.run];
  return {run.names[change.step], run.names[change.race ? change.race->second : change.step]};
}

Search::NamePair Search::key_of(const Change& change) const {
  const Run& run = runs_[change.run];
  std::uint64_t key = mixed(run.names[change.step], static_cast<std::uint64_t>(change.fault));
  if (change.race) {
    for (const size_t step : change.race->ahead)
      key = mixed(mixed(key, run.names[step]), static_cast<std::uint64_t>(run.trace.steps[step].fault));
  }
  return {run.path[change.step], key};
}

bool Search::is_needed(const Change& change) const {
  if (tried_.contains(key_of(change))) return false;
  const Run& run = runs_[change.run];
  const std::set<size_t> asleep = asleep_at(run, change.step);
  const size_t moved = change.race ? change.race->second : change.step;
  const auto is_covered = [&](size_t step) {
    // A run may deliver a step that is asleep, and the orders that follow from there must still be found.
    return (step == moved && asleep.contains(step)) ||
           std::ranges::any_of(nodes_[run.path[change.step]], [&](const Edge& edge) {
             return edge.name == run.names[step] && (change.race || edge.fault == change.fault);
           });
  };
  return change.race ? std::ranges::none_of(change.race->initials, is_covered) : !is_covered(change.step);
}

/// Leaves one that is needed at the front of the queue, if there is one.
bool Search::has_change() {
  while (!queue_.empty()) {
    Priority front = *queue_.begin();
    const Change& change = changes_[std::get<3>(front)];
    const bool needed = is_needed(change);
    const bool unlikely = !std::get<0>(front) && impossible_.contains(rivals_of(change));
    if (needed && !unlikely) return true;
    queue_.erase(queue_.begin());
    std::get<0>(front) = true;
    if (needed) queue_.insert(front);
  }
  return false;
}

Search::Attempt Search::take_change() {
  Attempt attempt{.kind = Attempt::Kind::Change, .change = std::get<3>(*queue_.begin())};
  queue_.erase(queue_.begin());
  const Change& change = changes_[attempt.change];
  const Run& run = runs_[change.run];
  tried_.insert(key_of(change));
  Arrangement arrangement(run.trace, calibration_);
  arrangement.keep(change.step);
  if (change.race) {
    arrangement.reverse(*change.race);
  } else {
    arrangement.add(change.step).with(change.fault);
  }
  attempt.schedule = arrangement.finish();
  if (change.favoured) favour_ordered(attempt.schedule, change.step);
  for (const size_t step : arrangement.steps()) attempt.names.push_back(run.names[step]);
  return attempt;
}

/// Random priorities, after PCT (Burckhardt et al., 2010). Which clients can send is not known, so a low
/// priority is a hold: a random one at each client's start, and a long one at a few points of change.
Search::Attempt Search::random_attempt() {
  Schedule schedule = Arrangement(runs_.front().trace, calibration_).finish();
  const auto below = [&](size_t limit) { return static_cast<size_t>(random_() % limit); };
  const auto is_start = [](const Entry& entry) { return entry.parent == none; };
  // All starts together take about as long as two points of change.
  const Duration start_range =
      4 * schedule.patience / std::max<Duration::rep>(std::ranges::count_if(schedule.entries, is_start), 4);
  for (Entry& entry : schedule.entries) {
    if (is_start(entry)) entry.delay = Duration(below(static_cast<size_t>(start_range.count()) + 1));
  }
  for (size_t holds = 1 + below(most_random_holds); holds > 0; --holds)
    schedule.entries[below(schedule.entries.size())].delay += schedule.patience;
  return {std::move(schedule), Attempt::Kind::Random};
}

}  // namespace reproof::explore
