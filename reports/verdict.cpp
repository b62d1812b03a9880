#include "reports/verdict.hpp"

namespace reproof {

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::Killed:
      return "KILLED";
    case Verdict::Survived:
      return "SURVIVED";
    case Verdict::Ungradable:
      return "UNGRADABLE";
    case Verdict::Unreached:
      return "UNREACHED";
    case Verdict::WrongRed:
      return "WRONG-RED";
    case Verdict::Inconclusive:
      return "INCONCLUSIVE";
    case Verdict::Error:
      return "ERROR";
    case Verdict::NotRun:
      return "NOT-RUN";
    case Verdict::Ignored:
      return "IGNORED";
  }
  return "";
}

std::string_view name_of(Reason reason) {
  switch (reason) {
    case Reason::None:
      return "";
    case Reason::ControlLine:
      return "control-line";
    case Reason::ControlFile:
      return "control-file";
    case Reason::Reached:
      return "reached";
    case Reason::NeverDiffered:
      return "never-differed";
    case Reason::NoControl:
      return "no-control";
    case Reason::Timeout:
      return "timeout";
    case Reason::Memory:
      return "memory";
    case Reason::Disk:
      return "disk";
    case Reason::Flaky:
      return "flaky";
    case Reason::SwallowedExit:
      return "swallowed-exit";
    case Reason::TooFewMarks:
      return "too-few-marks";
    case Reason::Unfinished:
      return "unfinished";
    case Reason::TreeMoved:
      return "tree-moved";
    case Reason::Anchor:
      return "anchor";
    case Reason::NoOp:
      return "no-op";
    case Reason::BuildFailed:
      return "build-failed";
    case Reason::RestoreFailed:
      return "restore-failed";
    case Reason::Skipped:
      return "skipped";
    case Reason::Fixture:
      return "fixture";
    case Reason::RedBaseline:
      return "red-baseline";
  }
  return "";
}

std::optional<Verdict> parse_verdict(std::string_view name) {
  for (const Verdict verdict : all_verdicts) {
    if (name_of(verdict) == name) return verdict;
  }
  return std::nullopt;
}

}  // namespace reproof
