#include "runner/grading/wire_evidence.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "support/error.hpp"

namespace reproof {
namespace {

// A tally that is 1 or 2 by the toss of a coin passes for a steady change once in 128 times.
constexpr std::size_t baseline_samples = 5;
constexpr std::size_t mutant_samples = 3;

using Words = std::set<std::string, std::less<>>;
using Window = std::pair<std::string, std::string>;
/// Proxy, rule, direction, verb, subject.
using Key = std::array<std::string, 5>;
using Counts = std::map<Key, std::uint64_t>;

/// Calls `visit(word, separator)` for each part of a subject; the last separator is empty.
template <class Visit>
void for_each_word(std::string_view subject, Visit visit) {
  while (!subject.empty()) {
    const std::size_t end = std::min(subject.find_first_of(" .:/?&=,'\"()"), subject.size());
    visit(subject.substr(0, end), subject.substr(end, 1));
    subject.remove_prefix(std::min(end + 1, subject.size()));
  }
}

template <class Item, class Less, class ItemsOf>
std::set<Item, Less> common_to(const std::vector<WireSample>& samples,
                               std::set<Item, Less> (*items_of)(ItemsOf)) {
  std::set<Item, Less> common = items_of(samples.front());
  for (const WireSample& sample : samples) {
    const std::set<Item, Less> items = items_of(sample);
    std::erase_if(common, [&](const Item& item) { return !items.contains(item); });
  }
  return common;
}

Words words_of(const WireSample& sample) {
  Words words;
  const auto add = [&](std::string_view word, std::string_view) { words.emplace(word); };
  for (const WireTally& tally : sample.tallies) {
    for_each_word(tally.verb, add);
    for_each_word(tally.subject, add);
  }
  return words;
}

std::set<Window> exact_windows(const WireSample& sample) {
  std::set<Window> windows;
  for (const WireWindow& window : sample.windows) {
    if (window.unreliable.empty()) windows.emplace(window.proxy, window.rule);
  }
  return windows;
}

std::string masked(std::string_view subject, const Words& steady) {
  std::string text;
  bool after_an_id = false;
  for_each_word(subject, [&](std::string_view word, std::string_view separator) {
    // A number after a random id counts that client's requests, and one more request shifts all the rest.
    const bool is_counter = after_an_id && word.find_first_not_of("0123456789") == std::string_view::npos;
    const bool varies = !word.empty() && (is_counter || !steady.contains(word));
    after_an_id = after_an_id || varies;
    text.append(varies ? "*" : word).append(separator);
  });
  return text;
}

std::vector<Counts> counts_of(const std::vector<WireSample>& samples, const Words& steady) {
  std::vector<Counts> all;
  for (const WireSample& sample : samples) {
    Counts& counts = all.emplace_back();
    for (const WireTally& t : sample.tallies) {
      counts[{t.proxy, t.rule, t.direction, masked(t.verb, steady), masked(t.subject, steady)}] += t.frames;
    }
  }
  return all;
}

std::optional<std::uint64_t> steady_count(const std::vector<Counts>& samples, const Key& key) {
  const auto count_in = [&](const Counts& counts) { return counts.contains(key) ? counts.at(key) : 0; };
  const std::uint64_t first = count_in(samples.front());
  if (!std::ranges::all_of(samples, [&](const Counts& counts) { return count_in(counts) == first; }))
    return std::nullopt;
  return first;
}

}  // namespace

WireSample read_wire_sample(const std::filesystem::path& folder) {
  try {
    return {read_wire_windows(folder), read_wire_tallies(folder)};
  } catch (const Error&) {
    return {};
  }
}

std::vector<WireChange> compare_wire(const std::vector<WireSample>& baseline,
                                     const std::vector<WireSample>& mutant) {
  if (baseline.empty() || mutant.empty()) return {};
  Words steady = common_to(baseline, words_of);
  steady.merge(common_to(mutant, words_of));
  const std::set<Window> exact_at_baseline = common_to(baseline, exact_windows);
  const std::set<Window> exact_in_mutant = common_to(mutant, exact_windows);
  const std::vector<Counts> before = counts_of(baseline, steady);
  const std::vector<Counts> after = counts_of(mutant, steady);

  Counts keys = before.front();
  keys.insert(after.front().begin(), after.front().end());
  std::vector<WireChange> changes;
  for (const auto& [key, ignored] : keys) {
    const Window window{key[0], key[1]};
    const auto was = steady_count(before, key);
    const auto is = steady_count(after, key);
    if (exact_at_baseline.contains(window) && exact_in_mutant.contains(window) && was && is && *was != *is) {
      changes.push_back({key[0], key[1], key[2], key[3], key[4], *was, *is});
    }
  }
  // What the client sent comes first: the replies only follow from it.
  std::ranges::sort(changes, {}, [](const WireChange& c) {
    return std::tuple(c.direction != "upstream", c.proxy, c.rule, c.verb, c.subject);
  });
  return changes;
}

std::vector<Side> next_wire_samples(std::size_t baseline, std::size_t mutant, unsigned jobs) {
  std::vector<Side> sides;
  while (sides.size() < jobs && (baseline < baseline_samples || mutant < mutant_samples)) {
    const bool mutants_turn = mutant < mutant_samples && (mutant < baseline || baseline >= baseline_samples);
    sides.push_back(mutants_turn ? Side::Mutant : Side::Baseline);
    ++(mutants_turn ? mutant : baseline);
  }
  return sides;
}

}  // namespace reproof
