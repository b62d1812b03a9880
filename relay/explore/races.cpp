#include "relay/explore/races.hpp"

#include <bitset>

namespace reproof::explore {
namespace {

using StepSet = std::bitset<max_steps>;

/// `past` has, for each step, those that it follows from.
Race race_between(size_t first, size_t second, const std::vector<StepSet>& past) {
  Race race{first, second};
  StepSet ahead;
  for (size_t n = first + 1; n <= second; ++n) {
    if (n != second && past[n][first]) continue;
    race.ahead.push_back(n);
    if (n == second || past[second][n]) race.needed.push_back(n);
    if ((past[n] & ahead).none()) race.initials.push_back(n);
    ahead.set(n);
  }
  return race;
}

}  // namespace

std::vector<Race> races_of(const Trace& trace, size_t from) {
  std::vector<Race> races;
  std::vector<StepSet> past(trace.steps.size());
  for (size_t second = 0; second < past.size(); ++second) {
    const Step& step = trace.steps[second];
    const auto follow = [&](size_t earlier) { (past[second] |= past[earlier]).set(earlier); };
    if (step.parent != none) follow(step.parent);
    std::vector<size_t> rivals;
    for (size_t first = second; first-- > 0;) {
      if (past[second][first] || !trace.steps[first].conflicts(step)) continue;
      follow(first);
      if (second >= from) rivals.push_back(first);
    }
    for (const size_t first : rivals) races.push_back(race_between(first, second, past));
  }
  return races;
}

}  // namespace reproof::explore
