#include "runner/schedule/warm_rounds.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace reproof {
namespace {

/// Earlier tests may leave state that hides a fault, so they are left out only if they take longer.
constexpr std::chrono::milliseconds cheap_tests(500);

std::optional<std::size_t> last_start(const WarmUnit& unit, std::size_t step) {
  for (std::size_t at = step + 1; at-- > 0;) {
    if (unit.steps[at].can_start) return at;
  }
  return std::nullopt;
}

Round whole_round(const std::vector<WarmUnit>& units, std::size_t unit, std::size_t start) {
  Round round{.unit = unit, .start = start};
  for (std::size_t at = start; at < units[unit].steps.size(); ++at) {
    round.duration += units[unit].steps[at].duration;
    round.longest_step = std::max(round.longest_step, units[unit].steps[at].duration);
  }
  return round;
}

/// Leaves out the slow tests in which the mutant does not differ. Nothing if that saves little.
std::optional<Round> abridge(const WarmUnit& unit, const std::vector<std::size_t>& differing, Round round) {
  if (!unit.steps[differing.front()].is_test) return std::nullopt;
  std::size_t near_end = round.start;
  Microseconds elapsed{0};
  for (std::size_t at = round.start; at <= differing.back() && elapsed <= cheap_tests; ++at) {
    if (std::ranges::binary_search(differing, at)) near_end = at;
    if (unit.steps[at].is_test) elapsed += unit.steps[at].duration;
  }
  Microseconds saved{0};
  for (std::size_t at = near_end; at < differing.back(); ++at) {
    if (!unit.steps[at].is_test || std::ranges::binary_search(differing, at)) continue;
    round.skipped.push_back(at);
    saved += unit.steps[at].duration;
  }
  if (saved <= cheap_tests) return std::nullopt;
  round.last = differing.back();
  round.duration -= saved;
  return round;
}

}  // namespace

bool merge_probes(WarmProbe& into, const WarmProbe& other) {
  const auto is_alike = [](const WarmUnit& a, const WarmUnit& b) {
    return a.name == b.name && a.passed == b.passed && a.steps.size() == b.steps.size();
  };
  if (!std::ranges::equal(into.units, other.units, is_alike)) return false;
  for (std::size_t unit = 0; unit < into.units.size(); ++unit) {
    for (std::size_t at = 0; at < into.units[unit].steps.size(); ++at) {
      WarmStep& step = into.units[unit].steps[at];
      const WarmStep& same = other.units[unit].steps[at];
      step.duration = std::min(step.duration, same.duration);
      step.can_start = step.can_start && same.can_start;
      std::set<std::size_t> slots(step.slots.begin(), step.slots.end());
      slots.insert(same.slots.begin(), same.slots.end());
      step.slots.assign(slots.begin(), slots.end());
    }
  }
  into.outside.insert(into.outside.end(), other.outside.begin(), other.outside.end());
  return true;
}

bool Round::covers(const Round& other) const {
  const auto before_its_end = [&](const std::vector<std::size_t>& steps) {
    return std::ranges::subrange(steps.begin(),
                                 other.last ? std::ranges::upper_bound(steps, *other.last) : steps.end());
  };
  return unit == other.unit && start == other.start && (!last || (other.last && *other.last <= *last)) &&
         std::ranges::equal(before_its_end(skipped), before_its_end(other.skipped));
}

RoundPlanner::RoundPlanner(WarmProbe probe) : units_(std::move(probe.units)) {
  for (std::size_t unit = 0; unit < units_.size(); ++unit) {
    for (std::size_t step = 0; step < units_[unit].steps.size(); ++step) {
      for (const std::size_t slot : units_[unit].steps[step].slots) reach_[slot][unit].push_back(step);
      units_[unit].steps[step].slots = {};
    }
  }
  for (const std::size_t slot : probe.outside) reach_.erase(slot);
  std::erase_if(reach_, [&](const auto& entry) {
    return std::ranges::any_of(entry.second, [&](const auto& in_unit) {
      return !last_start(units_[in_unit.first], in_unit.second[0]);
    });
  });
}

std::optional<std::size_t> RoundPlanner::start_of(std::size_t slot) const {
  const auto reach = reach_.find(slot);
  if (reach == reach_.end()) return std::nullopt;
  const auto& [unit, steps] = *reach->second.begin();
  return last_start(units_[unit], steps.front());
}

std::size_t RoundPlanner::kills_near(std::size_t slot, std::size_t unit) const {
  constexpr std::size_t nearness = 8;
  return static_cast<std::size_t>(std::count_if(killing_units_.lower_bound(slot - std::min(slot, nearness)),
                                                killing_units_.upper_bound(slot + nearness),
                                                [&](const auto& kill) { return kill.second == unit; }));
}

std::vector<Round> RoundPlanner::rounds_for(std::size_t slot) const {
  std::vector<Round> rounds;
  for (const auto& [index, differing] : reach_.at(slot)) {
    const WarmUnit& unit = units_[index];
    Round whole = whole_round(units_, index, last_start(unit, differing.front()).value_or(0));
    whole.slot = slot;
    if (auto abridged = abridge(unit, differing, whole)) rounds.push_back(std::move(*abridged));
    rounds.push_back(std::move(whole));
  }
  const auto cost_of_kill = [&](const Round& round) {
    const auto chance = static_cast<long>(1 + 4 * kills_near(slot, round.unit));
    return std::pair(round.duration / chance, round.unit);
  };
  std::ranges::sort(rounds, {}, cost_of_kill);
  return rounds;
}

std::vector<Round> RoundPlanner::whole_rounds(std::size_t from) const {
  std::vector<Round> rounds;
  for (std::size_t unit = 0; unit < units_.size(); ++unit) {
    const std::vector<WarmStep>& steps = units_[unit].steps;
    std::size_t start = from;
    while (start + 1 < steps.size() && !steps[start].can_start) ++start;
    rounds.push_back(whole_round(units_, unit, start));
  }
  return rounds;
}

Round RoundPlanner::only_files(Round round, const std::function<bool(const std::string&)>& keeps) const {
  const std::vector<WarmStep>& steps = units_[round.unit].steps;
  Round part = whole_round(units_, round.unit, round.start);
  part.runs_on = round.runs_on;
  bool has_test = false;
  for (std::size_t at = round.start; at < steps.size(); ++at) {
    if (!steps[at].is_test) continue;
    if (keeps(steps[at].file)) {
      has_test = true;
    } else {
      part.skipped.push_back(at);
      part.duration -= steps[at].duration;
    }
  }
  if (has_test) round = std::move(part);
  return round;
}

EditRounds RoundPlanner::rounds_for_edit(std::size_t slot, bool may_act_anywhere) const {
  EditRounds rounds;
  const Reach& reach = reach_.at(slot);
  for (Round& whole : whole_rounds()) {
    whole.runs_on = true;
    const auto reached = reach.find(whole.unit);
    if (may_act_anywhere || reached == reach.end()) {
      (may_act_anywhere ? rounds.affected : rounds.rest).push_back(std::move(whole));
      continue;
    }
    const std::vector<WarmStep>& steps = units_[whole.unit].steps;
    std::set<std::string> files;
    for (const std::size_t step : reached->second) files.insert(steps[step].file);
    Round part = only_files(whole, [&](const std::string& file) { return files.contains(file); });
    const bool is_worthwhile =
        steps[reached->second.front()].is_test && whole.duration - part.duration > cheap_tests;
    rounds.affected.push_back(is_worthwhile ? part : whole);
    if (is_worthwhile) rounds.rest.push_back(std::move(whole));
  }
  return rounds;
}

}  // namespace reproof
