#pragma once
// What every format says about a report, decided once so that no two formats disagree.
//
// A run that exits with 0 has nothing at `Level::Failure`. Any other has a cell or a remark at that level.

#include <string>
#include <vector>

#include "reports/result.hpp"

namespace reproof {

enum class Level { Failure, Warning, Note };

/// What a cell's verdict means for its run.
enum class Standing {
  Failed,
  /// A finding that base has too.
  Inherited,
  /// A finding in a run that passes all the same, as with `--min-score`.
  Tolerated,
  /// It would be a finding, had the project not accepted it.
  Accepted,
  /// A generated mutant that could not be graded.
  NoEvidence,
  NotRun,
  Ignored,
  Passed
};

Standing standing_of(const CellResult& cell, ExitCode run);

/// Nothing for a cell that is not worth a message of its own.
std::optional<Level> level_of(Standing standing);

/// Something to know about the run as a whole.
struct Remark {
  enum class Topic {
    Baseline,
    Incomplete,
    Score,
    GateFault,
    Outcome,
    ProofChange,
    Acceptance,
    Scope,
    Notice
  };

  Level level = Level::Note;
  Topic topic = Topic::Notice;
  /// Untrusted, and perhaps several lines.
  std::string text;
  /// The fixture that it concerns, or empty.
  std::string file;
};

/// "Red baseline".
std::string_view title_of(Remark::Topic topic);

/// Failures first.
std::vector<Remark> remarks_on(const Report& report);

/// "Passed", "Failed with exit code 1: 2 cells need action". It holds no untrusted text.
std::string headline(const Report& report);

/// "3 cells: 2 KILLED, 1 SURVIVED; score 66% of 3 graded". It holds no untrusted text.
std::string totals(const Report& report);

/// "SURVIVED", "SURVIVED, inherited", "KILLED, expected SURVIVED". It holds no untrusted text.
std::string verdict_phrase(const CellResult& cell);

/// The reason and the evidence, without the diff, as harmless lines of bounded length.
std::string explanation(const CellResult& cell);

/// Up to `most_lines` harmless lines of bounded length, with no final line end.
std::string harmless_excerpt(std::string_view text, std::size_t most_lines = 40);

/// The same JSON value, in a text that gives no command to a CI log viewer.
std::string harmless_json(std::string_view json);

/// A file of the project by its path from the top of the repository, which is how code hosts name it.
std::string repository_path(const Report& report, const std::string& file);

}  // namespace reproof
