#pragma once

#include <deque>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <tuple>

#include "relay/explore/arrangement.hpp"

namespace reproof::explore {

struct SearchOptions {
  std::vector<Fault> faults;
  size_t max_faults = 1;
  std::uint64_t seed = 0;
};

/// Chooses each run's schedule from the traces so far, and from nothing else.
///
/// This is dynamic partial-order reduction with source sets and sleep sets (Abdulla et al., 2014), taken in
/// order of the fewest changes. It is not told which requests a test can send when: it tries each reversal of
/// a race, and the run shows whether that was possible.
class Search {
 public:
  /// A schedule to run, and what `record` needs to know of it.
  struct Attempt {
    enum class Kind { Plain, Probe, Hold, Change, Random };

    Schedule schedule;
    Kind kind = Kind::Plain;
    /// The index of its change or its hold.
    size_t change = none;
    /// The name of each entry.
    std::vector<std::uint64_t> names;
  };

  explicit Search(SearchOptions options);

  /// Nothing if all is done, or until an attempt that is out has been recorded.
  std::optional<Attempt> next();
  void record(const Attempt& attempt, Trace trace);
  /// Directly after the second run, if its holds made the test fail: departs from the plain run instead.
  void discard_probe();

  /// Every order that can differ has been run.
  bool exhausted();
  /// Why the search cannot become exhausted. Empty if it can.
  [[nodiscard]] const std::string& doubt() const { return doubt_; }
  /// Once the first two runs are recorded.
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }

 private:
  /// In the tree of the runs. A step's name is the same in every run in which its client said the same
  /// before.
  struct Edge {
    std::uint64_t name = 0;
    Fault fault = Fault::None;
    size_t node = 0;
  };

  struct Run {
    Trace trace;
    std::vector<std::uint64_t> names;
    /// The node that each step leaves.
    std::vector<size_t> path;
    size_t changes = 0;
  };

  /// Departs from a run at one step: by the reversal of a race, or else by giving that step `fault`.
  struct Change {
    size_t run = 0;
    size_t step = 0;
    std::optional<Race> race;
    Fault fault = Fault::None;
    bool retried = false;
    /// It is tried again with `favour_ordered`.
    bool favoured = false;
  };

  /// Where clients share a connection, no choice reorders them. But holding a step of the plain run holds its
  /// client's next request back, and another client's may be sent first.
  struct Hold {
    size_t step = 0;
    size_t independent = 0;
  };

  /// The lowest goes first: it was impossible elsewhere; its number of changes; it holds a client's first
  /// request; its index.
  using Priority = std::tuple<bool, size_t, bool, size_t>;
  using NamePair = std::pair<std::uint64_t, std::uint64_t>;

  [[nodiscard]] std::vector<std::uint64_t> names_of(const Trace& trace, const Attempt& attempt) const;
  void add_run(Trace trace, const Attempt& attempt, size_t changes);
  void add_faults(size_t run, size_t from);
  void add_change(Change change);
  void add_hold_before(size_t step, size_t independent);
  void note_held(Hold hold, const Trace& trace);
  void note_missed(const Attempt& attempt, const Trace& trace);
  void note_doubt(const std::string& why);
  [[nodiscard]] std::set<size_t> asleep_at(const Run& run, size_t step) const;
  [[nodiscard]] NamePair key_of(const Change& change) const;
  [[nodiscard]] NamePair rivals_of(const Change& change) const;
  [[nodiscard]] bool is_needed(const Change& change) const;
  bool has_change();
  Attempt take_change();
  Attempt take_hold();
  Attempt random_attempt();

  SearchOptions options_;
  std::mt19937_64 random_;
  size_t attempts_ = 0;
  size_t out_ = 0;
  Trace plain_;
  Calibration calibration_;
  std::string doubt_;
  std::vector<std::vector<Edge>> nodes_{1};
  std::deque<Run> runs_;
  std::deque<Change> changes_;
  std::set<Priority> queue_;
  std::set<NamePair> tried_;
  std::set<NamePair> impossible_;
  std::vector<Hold> holds_;
  size_t holds_taken_ = 0;
  /// The clients cannot be told apart, so random runs follow the systematic ones.
  bool ends_at_random_ = false;
};

}  // namespace reproof::explore
