#pragma once
// Which tests a warm process runs for a mutant. A round is one such run.

#include <chrono>
#include <functional>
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
  /// Of a test, in a unit of several files.
  std::string file;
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
  /// The mutants that ran anywhere, and those of them that differed.
  std::vector<std::size_t> reached;
  std::vector<std::size_t> differed;
  /// Whether it loaded any file that has a switch.
  bool was_loaded = false;
};

/// Adds where mutants differed in another probe. False if that ran other tests.
bool merge_probes(WarmProbe& into, const WarmProbe& other);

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
  /// No step of it takes longer.
  Microseconds longest_step{0};
  /// It goes on past a failed test, and reports every test.
  bool runs_on = false;

  /// Whether it runs all that `other` does, and in the same way.
  [[nodiscard]] bool covers(const Round& other) const;
  /// Only such a round can show that its unit passes.
  [[nodiscard]] bool is_whole() const { return skipped.empty() && !last; }
};

/// For a mutant that is written into its file.
struct EditRounds {
  /// The test files that run the edited code.
  std::vector<Round> affected;
  /// With these, every test has run in a whole round.
  std::vector<Round> rest;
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

  /// For a slot that has a start. `may_act_anywhere`: its probe does not cover all of the edit.
  [[nodiscard]] EditRounds rounds_for_edit(std::size_t slot, bool may_act_anywhere) const;

  /// Each unit to its end with no mutant, from its first start at or after the step `from`.
  [[nodiscard]] std::vector<Round> whole_rounds(std::size_t from = 0) const;

  /// Leaves out the tests of the files that `keeps` refuses, unless that is all of them.
  [[nodiscard]] Round only_files(Round round, const std::function<bool(const std::string&)>& keeps) const;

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
