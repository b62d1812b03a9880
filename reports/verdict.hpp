#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace reproof {

enum class Verdict {
  Killed,
  Survived,
  Ungradable,
  Unreached,
  WrongRed,
  Inconclusive,
  Error,
  NotRun,
  Ignored
};

inline constexpr std::array all_verdicts{Verdict::Killed,    Verdict::Survived, Verdict::Ungradable,
                                         Verdict::Unreached, Verdict::WrongRed, Verdict::Inconclusive,
                                         Verdict::Error,     Verdict::NotRun,   Verdict::Ignored};

enum class Reason {
  None,
  // SURVIVED
  ControlLine,
  ControlFile,
  Reached,
  NeverDiffered,
  // UNGRADABLE
  NoControl,
  // INCONCLUSIVE
  Timeout,
  Memory,
  Disk,
  Flaky,
  SwallowedExit,
  TooFewMarks,
  Unfinished,
  TreeMoved,
  // ERROR
  Anchor,
  NoOp,
  BuildFailed,
  RestoreFailed,
  Skipped,
  Fixture,
  // NOT-RUN
  RedBaseline,
};

/// "KILLED", "WRONG-RED".
std::string_view name_of(Verdict verdict);
/// "control-line"; empty for `None`.
std::string_view name_of(Reason reason);

std::optional<Verdict> parse_verdict(std::string_view name);

}  // namespace reproof
