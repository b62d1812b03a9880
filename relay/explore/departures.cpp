#include "relay/explore/departures.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>
#include <utility>

#include "relay/rule.hpp"

namespace reproof::explore {
namespace {

constexpr size_t fault_weight = 1000;
/// How many of a client's steps are shown before its first change, and after its last.
constexpr size_t shown_context = 3;
constexpr size_t max_shown_lines = 30;

std::vector<size_t> indices_below(size_t count) {
  std::vector<size_t> indices(count);
  std::iota(indices.begin(), indices.end(), size_t{0});
  return indices;
}

/// The later steps that conflict with this one, and came before it in the plain order.
std::vector<size_t> overtaken_by(size_t step, const Trace& trace, const Schedule& plain,
                                 const std::vector<size_t>& places) {
  std::vector<size_t> overtaken;
  const Step& own = trace.steps[step];
  for (size_t later = step + 1; later < places.size() && places[step] != none; ++later) {
    const Step& other = trace.steps[later];
    if (places[later] < places[step] && (plain.multiplexed || other.connection != own.connection) &&
        other.conflicts(own))
      overtaken.push_back(later);
  }
  return overtaken;
}

Schedule completed_in(const std::vector<size_t>& order, Arrangement& arrangement) {
  for (const size_t step : order) arrangement.add(step);
  Schedule schedule = arrangement.finish();
  schedule.is_replay = true;
  return schedule;
}

/// For each step, the first step of its client.
std::vector<size_t> clients_of(const Trace& trace) {
  std::vector<size_t> clients;
  clients.reserve(trace.steps.size());
  for (const Step& step : trace.steps)
    clients.push_back(step.parent == none ? clients.size() : clients[step.parent]);
  return clients;
}

/// Marks the steps of the same client around `step`.
void mark_context(size_t step, const std::vector<size_t>& clients, std::vector<ShownStep>& shown) {
  std::vector<size_t> own;
  for (size_t n = 0; n < clients.size(); ++n) {
    if (clients[n] == clients[step]) own.push_back(n);
  }
  // With a connection for each request, what its sender did around it looks like other clients.
  if (own.size() == 1) own = indices_below(clients.size());
  const auto at = static_cast<size_t>(std::ranges::find(own, step) - own.begin());
  for (size_t n = at - std::min(at, shown_context); n < std::min(own.size(), at + shown_context + 1); ++n)
    shown[own[n]].matters = true;
}

void number_clients(const std::vector<size_t>& clients, std::vector<ShownStep>& shown) {
  std::map<size_t, size_t> numbers;
  for (const bool all : {false, true}) {
    for (size_t n = 0; n < shown.size(); ++n) {
      if (all || shown[n].matters)
        shown[n].client = numbers.try_emplace(clients[n], numbers.size() + 1).first->second;
    }
  }
}

}  // namespace

std::vector<size_t> plain_places(const Trace& trace, const Schedule& plain) {
  std::vector<size_t> steps = indices_below(trace.steps.size());
  std::vector<size_t> entries = indices_below(plain.entries.size());
  std::ranges::sort(steps, {}, [&](size_t n) { return trace.steps[n].rank; });
  std::ranges::sort(entries, {}, [&](size_t n) { return plain.entries[n].rank; });
  std::vector<size_t> places(steps.size(), none);
  for (const bool same_content : {true, false}) {
    for (const size_t step : steps) {
      if (places[step] != none) continue;
      const Request& request = trace.steps[step].request;
      const auto found = std::ranges::find_if(entries, [&](size_t n) {
        return (!same_content || plain.entries[n].mark == request.mark) &&
               relay::matches_pattern(plain.entries[n].text, request.text);
      });
      if (found == entries.end()) continue;
      places[step] = *found;
      entries.erase(found);
    }
  }
  return places;
}

size_t distance_from(const Schedule& plain, const Trace& trace) {
  const std::vector<size_t> places = plain_places(trace, plain);
  size_t distance = 0;
  for (size_t n = 0; n < places.size(); ++n)
    distance += overtaken_by(n, trace, plain, places).size() +
                (trace.steps[n].fault == Fault::None ? 0 : fault_weight);
  return distance;
}

std::vector<Schedule> simpler_schedules(const Trace& trace, const Schedule& plain,
                                        const Calibration& calibration) {
  const std::vector<size_t> places = plain_places(trace, plain);
  const std::vector<size_t> as_run = indices_below(places.size());
  std::vector<size_t> as_plain = as_run;
  std::ranges::sort(as_plain, {}, [&](size_t n) { return std::pair(places[n], n); });
  std::vector<size_t> changes;
  for (const size_t n : as_run) {
    if (trace.steps[n].fault != Fault::None || !overtaken_by(n, trace, plain, places).empty())
      changes.push_back(n);
  }

  std::vector<Schedule> schedules;
  for (size_t kept = 1; kept < changes.size(); kept *= 2)
    schedules.push_back(completed_in(as_plain, Arrangement(trace, calibration).keep(changes[kept - 1] + 1)));
  if (distance_from(plain, trace) <= 1) return schedules;
  for (const size_t n : changes) {
    if (trace.steps[n].fault != Fault::None && changes.size() > 1)
      schedules.push_back(Arrangement(trace, calibration).keep(n + 1).with(Fault::None).finish());
  }
  for (const Race& race : races_of(trace)) {
    if (places[race.first] != none && places[race.second] < places[race.first])
      schedules.push_back(
          completed_in(as_run, Arrangement(trace, calibration).keep(race.first).reverse(race)));
  }
  return schedules;
}

std::vector<ShownStep> shown_steps(const Trace& trace, const Schedule& plain) {
  const std::vector<size_t> places = plain_places(trace, plain);
  const std::vector<size_t> clients = clients_of(trace);
  std::vector<ShownStep> shown;
  shown.reserve(places.size());
  for (const Step& step : trace.steps) shown.push_back({.text = step.request.text});
  std::map<size_t, size_t> overtakes;
  for (size_t n = 0; n < shown.size(); ++n) {
    if (const Fault fault = trace.steps[n].fault; fault != Fault::None) {
      shown[n].note = fault == Fault::LostReply ? "the reply is lost" : "the request is lost";
      mark_context(n, clients, shown);
      // A retry comes on a new connection.
      for (size_t later = n; later < shown.size(); ++later)
        shown[later].matters |= shown[later].text == shown[n].text;
    } else if (const std::vector<size_t> overtaken = overtaken_by(n, trace, plain, places);
               !overtaken.empty()) {
      overtakes[n] = overtaken.front();
      mark_context(n, clients, shown);
      mark_context(overtaken.front(), clients, shown);
    }
  }
  if (std::ranges::none_of(shown, &ShownStep::matters)) {
    for (ShownStep& step : shown) step.matters = true;
  }
  number_clients(clients, shown);
  for (const auto& [step, overtaken] : overtakes) {
    const ShownStep& other = shown[overtaken];
    const std::string verb = other.text.substr(0, other.text.find(' '));
    shown[step].note = trace.steps[step].connection == trace.steps[overtaken].connection
                           ? fmt::format("sent ahead of the {} on the same connection", verb)
                           : fmt::format("moved ahead of client {}'s {}", other.client, verb);
  }
  return shown;
}

std::vector<ShownStep> shown_beside(const Trace& passing, const Trace& failing, const Schedule& plain) {
  const std::vector<ShownStep> twins = shown_steps(failing, plain);
  const std::vector<size_t> twin_places = plain_places(failing, plain);
  const std::vector<size_t> places = plain_places(passing, plain);
  size_t clients = 0;
  for (const ShownStep& twin : twins) clients = std::max(clients, twin.client);
  std::vector<ShownStep> shown;
  for (const Step& step : passing.steps) {
    const size_t place = places[shown.size()];
    const auto twin = static_cast<size_t>(std::ranges::find(twin_places, place) - twin_places.begin());
    if (place != none && twin < twins.size()) {
      shown.push_back({twins[twin].client, step.request.text, "", twins[twin].matters});
    } else {
      shown.push_back({step.parent == none ? ++clients : shown[step.parent].client, step.request.text});
    }
  }
  return shown;
}

std::vector<std::string> step_lines(const std::vector<ShownStep>& steps) {
  size_t width = 0;
  for (const ShownStep& step : steps) width = std::max(width, step.note.empty() ? 0 : step.text.size());
  std::vector<std::string> lines;
  for (const ShownStep& step : steps) {
    if (!step.matters) continue;
    lines.push_back(step.note.empty()
                        ? fmt::format("client {}  {}", step.client, step.text)
                        : fmt::format("client {}  {:{}}      {}", step.client, step.text, width, step.note));
  }
  if (const size_t count = lines.size(); count > max_shown_lines) {
    lines.resize(max_shown_lines);
    lines.push_back(fmt::format("… and {} more", count - max_shown_lines));
  }
  return lines;
}

}  // namespace reproof::explore
