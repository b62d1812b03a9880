#include "relay/explore/calibration.hpp"

#include <iterator>
#include <utility>

#include "relay/rule.hpp"
#include "support/ascii.hpp"

namespace reproof::explore {
namespace {

using namespace std::chrono_literals;
using Words = std::set<std::string, std::less<>>;

/// Each request's share of the probe's holding, beyond the pauses of the plain run.
constexpr Duration probe_hold = 20ms;
constexpr Duration probe_holds = 1s;
/// A number this long may be a time, and so the same in two runs by chance.
constexpr size_t clock_digits = 6;

Duration with_slack(Duration time) { return time + time / 4; }

/// Calls `visit(separator, word)`. The last word may be empty.
template <typename Visit>
void for_each_word(std::string_view text, Visit visit) {
  const auto belongs = [](char c) { return c != '_' && is_word_byte(c); };
  for (auto at = text.begin(); at != text.end();) {
    const auto begin = std::find_if(at, text.end(), belongs);
    const auto end = std::find_if_not(begin, text.end(), belongs);
    visit(std::string_view(at, begin), std::string_view(begin, end));
    at = end;
  }
}

Words words_in(const Trace& trace) {
  Words words;
  for (const Step& step : trace.steps) {
    for_each_word(step.request.text, [&](std::string_view, std::string_view word) {
      if (word.size() < clock_digits || word.find_first_not_of("0123456789") != word.npos)
        words.emplace(word);
    });
  }
  return words;
}

Duration longest_silence_in(const Trace& trace) {
  std::vector<Duration> arrivals;
  arrivals.reserve(trace.steps.size());
  for (const Step& step : trace.steps) arrivals.push_back(step.arrived);
  std::ranges::sort(arrivals);
  Duration longest{0};
  for (size_t n = 1; n < arrivals.size(); ++n) longest = std::max(longest, arrivals[n] - arrivals[n - 1]);
  return longest;
}

}  // namespace

std::string Calibration::pattern_of(std::string_view text) const {
  std::string pattern;
  bool varied = false;
  for_each_word(text, [&](std::string_view separator, std::string_view word) {
    const bool is_verb = pattern.empty();
    const bool varies = !is_verb && !word.empty() && !steady_words.contains(word);
    // An id may hold separators of its own, at its ends too.
    if (varies && !varied) pattern.append(separator.substr(0, 1)).append("*");
    if (varied) separator.remove_prefix(separator.size() - (word.empty() ? 0 : 1));
    if (!varies) pattern.append(separator).append(word);
    varied = varies;
  });
  return pattern;
}

Duration Calibration::patience(Duration expected) const {
  return with_slack(std::max(longest_silence, expected)) + reaction_time;
}

Schedule probe_schedule(const Trace& plain) {
  Schedule schedule{.pooled = true};
  const Duration hold =
      std::min(probe_hold, probe_holds / static_cast<int>(std::max<size_t>(plain.steps.size(), 1)));
  for (const Step& step : plain.steps) {
    const std::string& text = step.request.text;
    schedule.entries.push_back({.text = text.substr(0, text.find(' ')) + "*",
                                .mark = step.request.mark,
                                .parent = step.previous,
                                .rank = step.rank,
                                .role = Entry::Role::Later});
    if (step.previous == none) continue;
    const Step& before = plain.steps[step.previous];
    // A connection with a request in flight is in no pool.
    if (step.came_after_reply_to(before))
      schedule.entries[step.previous].delay = with_slack(step.arrived - before.done) + hold;
  }
  return schedule;
}

Calibration calibrate(const Trace& plain, Trace& probe) {
  Calibration calibration{.steady_words = words_in(plain), .longest_silence = longest_silence_in(plain)};
  const Words again = words_in(probe);
  std::erase_if(calibration.steady_words, [&](const std::string& word) { return !again.contains(word); });

  const auto marks_in = [&](const Trace& trace) {
    decltype(calibration.steady_marks) marks;
    for (const Step& step : trace.steps)
      marks.emplace(calibration.pattern_of(step.request.text), step.request.mark);
    return marks;
  };
  std::ranges::set_intersection(marks_in(plain), marks_in(probe),
                                std::inserter(calibration.steady_marks, calibration.steady_marks.end()));

  std::vector<Duration> done(plain.steps.size(), Duration::max());
  for (Step& step : probe.steps) {
    step.parent = step.previous;
    if (step.entry == none) continue;
    const Step& like = plain.steps[step.entry];
    done[step.entry] = step.done;
    if (step.previous != none && step.arrived < probe.steps[step.previous].delivered &&
        like.previous != none && plain.steps[like.previous].request.has_reply &&
        like.came_after_reply_to(plain.steps[like.previous])) {
      calibration.independent.push_back(step.entry);
    }
    calibration.pooled =
        calibration.pooled ||
        (step.previous == none && like.previous != none &&
         relay::matches_pattern(calibration.pattern_of(like.request.text), step.request.text));
  }
  for (Step& step : probe.steps) {
    if (!calibration.pooled || step.entry == none || step.previous == none) continue;
    // It came while the request that it had followed was held, and took a connection that was idle.
    const size_t followed = plain.steps[step.entry].previous;
    const Step& before = probe.steps[step.previous];
    if (followed != none && done[followed] > step.arrived && before.done + probe_hold < step.arrived)
      step.parent = none;
  }
  return calibration;
}

}  // namespace reproof::explore
