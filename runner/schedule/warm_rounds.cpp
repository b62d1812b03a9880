#include "runner/schedule/warm_rounds.hpp"

#include <algorithm>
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
    Round whole{.unit = index, .start = last_start(unit, differing.front()).value_or(0), .slot = slot};
    for (std::size_t at = whole.start; at < unit.steps.size(); ++at)
      whole.duration += unit.steps[at].duration;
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

}  // namespace reproof
