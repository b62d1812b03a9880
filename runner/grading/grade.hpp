#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/summary.hpp"
#include "reports/verdict.hpp"
#include "support/job_ending.hpp"

namespace reproof {

/// One build and one run of the suite.
struct Trial {
  /// A success if the suite has no build step.
  JobEnding build;
  /// Meaningful if the build succeeded.
  JobEnding suite;
  CheckSummary checks;
  /// A switched mutant ran so often or so long that it was cut short.
  bool looped = false;
  /// A switched mutant was on, and its code did not run.
  bool missed = false;
  /// The suite did not end by itself, and had reported a failed check before it was stopped.
  bool failed_before_stop = false;

  [[nodiscard]] bool cancelled() const;
};

/// Why the experiment could not be made.
struct Obstacle {
  Reason reason = Reason::Fixture;
  std::string why;
};

/// What shows that the suite runs the mutated code, weakest first.
enum class Evidence { None, ControlFile, ControlLine };

/// What probes show of the mutated code.
enum class Reach {
  Unknown,
  Never,
  /// No probe saw it run, but they disagree on code nearby, so the mutant's own run decides.
  NotYetSeen,
  /// It runs, and each time the mutant would have given the original's value.
  NeverDiffered,
  Reached,
};

struct Observation {
  std::optional<Obstacle> obstacle;
  /// One for each repeat. None if the cell was not run.
  std::vector<Trial> trials;
  Evidence evidence = Evidence::None;
  Reach reach = Reach::Unknown;
  /// For `NeverDiffered`: "`size` was never exactly 10".
  std::string missing_input;
  /// If the named check also failed in a run with no mutant: under what conditions.
  std::string unsteady;
  /// The run stopped before a control or a probe that could still give evidence.
  bool awaits_evidence = false;
  /// If the project changed under the run: which files.
  std::string tree_moved;
};

struct Baseline {
  /// Why it is red. Empty if it is green.
  std::string failure;
  CheckSummary checks;
};

struct Expectation {
  std::string label;
  std::optional<std::size_t> min_marks;
  /// For a generated mutant: there is no label, and any failing check or crash kills.
  bool any_check = false;
  /// The user suppressed it.
  bool ignored = false;
};

struct Grade {
  Verdict verdict = Verdict::NotRun;
  Reason reason = Reason::None;
  std::string why;
  /// How many of the trials were kills.
  std::size_t kills = 0;
  /// The trial that the grade is about.
  std::size_t trial = 0;
};

/// The one place where verdicts are made.
Grade grade(const Baseline& baseline, const Observation& observation, const Expectation& expectation);

/// The whole suite passed with the mutant in place.
inline bool passed(const Grade& grade) {
  return grade.verdict == Verdict::Survived || grade.verdict == Verdict::Ungradable;
}

}  // namespace reproof
