#pragma once
// Which tests a warm process runs for a mutant. A round is one such run.

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace reproof {

using Microseconds = std::chrono::microseconds;

/// A test, or the loading that comes before the tests.
struct WarmStep {
  Microseconds duration{0};
  /// A round can begin here, in the state that the earlier steps leave.
  bool can_start = false;
  bool is_test = false;
  /// The mutants that differed in it.
  std::vector<std::size_t> slots;
};

/// Tests that share their state: a file of Jest or Vitest, or all of a Mocha or Python suite.
struct WarmUnit {
  std::string name;
  std::size_t passed = 0;
  std::vector<WarmStep> steps;
};

/// What a warm process saw in a run with no mutant.
struct WarmProbe {
  std::vector<WarmUnit> units;
  /// The mutants that ran where no round could turn them on.
  std::vector<std::size_t> outside;
};

struct Round {
  std::size_t unit = 0;
  std::size_t start = 0;
  /// The steps that are left out.
  std::vector<std::size_t> skipped;
  /// Nothing: it runs to the unit's end.
  std::optional<std::size_t> last;
  /// Nothing: no mutant is on.
  std::optional<std::size_t> slot;
  /// What it takes with no mutant.
  Microseconds duration{0};

  /// Only such a round can show that its unit passes.
  [[nodiscard]] bool is_whole() const { return skipped.empty() && !last; }
};

class RoundPlanner {
 public:
  explicit RoundPlanner(WarmProbe probe);

  [[nodiscard]] const std::vector<WarmUnit>& units() const { return units_; }

  /// The step at which the mutant's rounds begin. Nothing if it needs the whole command.
  [[nodiscard]] std::optional<std::size_t> start_of(std::size_t slot) const;

  /// For a slot that has a start. Those that may find a kill quickly come first, and each unit in which the
  /// mutant differed has a whole one.
  [[nodiscard]] std::vector<Round> rounds_for(std::size_t slot) const;

  /// Mutants that are neighbours tend to fail the same tests.
  void note_kill(std::size_t slot, std::size_t unit) { killing_units_[slot] = unit; }

 private:
  /// By unit, the steps in which a mutant differed.
  using Reach = std::map<std::size_t, std::vector<std::size_t>>;

  [[nodiscard]] std::size_t kills_near(std::size_t slot, std::size_t unit) const;

  std::vector<WarmUnit> units_;
  std::map<std::size_t, Reach> reach_;
  std::map<std::size_t, std::size_t> killing_units_;
};

}  // namespace reproof
