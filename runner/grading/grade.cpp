#include "runner/grading/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include "support/shell_status.hpp"

namespace reproof {
namespace {

Grade inconclusive(Reason reason, std::string why) { return {Verdict::Inconclusive, reason, std::move(why)}; }

Grade cut_short() { return {Verdict::NotRun, Reason::None, "the run ended before this cell did"}; }

std::optional<Grade> grade_limit(const JobEnding& ending, std::string_view step, std::string_view setting) {
  switch (ending.kind) {
    case JobEnding::Kind::TimedOut:
      return inconclusive(Reason::Timeout,
                          fmt::format("the {} {}; {} sets the limit", step, ending.describe(), setting));
    case JobEnding::Kind::OutOfMemory:
      return inconclusive(Reason::Memory, fmt::format("the {} {}; --memory or \"memoryMb\" sets it", step,
                                                      ending.describe()));
    case JobEnding::Kind::WroteTooMuch:
    case JobEnding::Kind::OutOfSpace:
      return inconclusive(Reason::Disk, fmt::format("the {} {}", step, ending.describe()));
    case JobEnding::Kind::Cancelled:
      return cut_short();
    case JobEnding::Kind::StoppedAtFailure:
      return inconclusive(
          Reason::Unfinished,
          fmt::format("the {} was stopped, and what it had printed shows no failed check", step));
    case JobEnding::Kind::Exited:
      break;
  }
  return std::nullopt;
}

/// What a framework reports as a failure may be its own limit, or the machine's.
std::optional<Grade> grade_infra_failure(InfraFailure infra_failure, std::string_view subject) {
  switch (infra_failure) {
    case InfraFailure::Timeout:
      return inconclusive(Reason::Timeout, fmt::format("the test framework timed out {}", subject));
    case InfraFailure::Memory:
      return inconclusive(Reason::Memory, fmt::format("{} ran out of memory", subject));
    case InfraFailure::NotStarted:
      return inconclusive(Reason::Unfinished, fmt::format("the test framework could not start {}", subject));
    case InfraFailure::Cancelled:
      return inconclusive(Reason::Unfinished,
                          fmt::format("the test framework did not let {} finish", subject));
    case InfraFailure::Refused:
      return inconclusive(Reason::Unfinished, fmt::format("the relay refused {} a wait or a count", subject));
    case InfraFailure::Unbuilt:
      return Grade{Verdict::Error, Reason::BuildFailed,
                   "the mutant does not build: a compiler failed inside the command"};
    case InfraFailure::Hook:
    case InfraFailure::None:
      break;
  }
  return std::nullopt;
}

InfraFailure infra_failure_of(NamedCheck named) {
  switch (named) {
    case NamedCheck::TimedOut:
      return InfraFailure::Timeout;
    case NamedCheck::OutOfMemory:
      return InfraFailure::Memory;
    case NamedCheck::NotStarted:
      return InfraFailure::NotStarted;
    case NamedCheck::Cancelled:
      return InfraFailure::Cancelled;
    case NamedCheck::Refused:
      return InfraFailure::Refused;
    case NamedCheck::HookFailed:
      return InfraFailure::Hook;
    case NamedCheck::Unclear:
    case NamedCheck::Unseen:
    case NamedCheck::Passed:
    case NamedCheck::Red:
    case NamedCheck::Skipped:
    case NamedCheck::Vanished:
      break;
  }
  return InfraFailure::None;
}

Grade unreached() {
  return {Verdict::Unreached, Reason::None, "a probe shows that the suite never runs this code"};
}

Grade grade_survivor(const Observation& observation, const Expectation& expectation) {
  if (observation.reach == Reach::Never) return unreached();
  if (observation.reach != Reach::Unknown)
    return {Verdict::Survived, Reason::Reached, "the suite passed, and a probe shows that it runs this code"};
  if (expectation.any_check && observation.evidence != Evidence::ControlLine) {
    return {Verdict::Ungradable, Reason::NoControl,
            "the suite passed, and no probe can tell whether this code runs"};
  }
  switch (observation.evidence) {
    case Evidence::ControlLine:
      return {Verdict::Survived, Reason::ControlLine,
              "the suite passed, and a killed cell on the same lines shows that they run"};
    case Evidence::ControlFile:
      return {Verdict::Survived, Reason::ControlFile,
              "the suite passed; a killed cell shows that this file is used, but not that these lines run"};
    case Evidence::None:
      break;
  }
  return {Verdict::Ungradable, Reason::NoControl,
          "the suite passed, and nothing shows that it runs this code; add a cell on these lines that it "
          "does kill"};
}

Grade grade_exit_zero(const Baseline& baseline, const CheckSummary& run, const Observation& observation,
                      const Expectation& expectation) {
  if (run.named == NamedCheck::Red || !run.red_checks.empty()) {
    return inconclusive(Reason::SwallowedExit,
                        "a check went red but the suite exited 0; something swallows its exit code");
  }
  if (run.named == NamedCheck::Vanished || run.named == NamedCheck::Skipped) {
    return inconclusive(Reason::SwallowedExit,
                        fmt::format("the suite exited 0 without running \"{}\"", expectation.label));
  }
  if (const size_t least = std::max(baseline.checks.marks, expectation.min_marks.value_or(0));
      run.marks < least) {
    return inconclusive(Reason::TooFewMarks,
                        fmt::format("the suite exited 0 with {} of the {} marks needed", run.marks, least));
  }
  if (!run.completed)
    return inconclusive(Reason::Unfinished, "the suite exited 0 without its completion marker");
  return grade_survivor(observation, expectation);
}

/// The suite was stopped, and what it reported may be only the effect of that.
std::optional<Grade> grade_outside_end(const Trial& trial) {
  const ExitStatus& status = trial.suite.status;
  const int signal = fatal_signal(status);
  const std::size_t red = trial.checks.red_checks.size();
  // Some frameworks exit with their count of failures. No check can react to SIGKILL.
  if (trial.suite.kind != JobEnding::Kind::Exited || red > 1 || (red == 1 && signal == SIGKILL))
    return std::nullopt;
  if (was_timed_out(status))
    return inconclusive(Reason::Timeout, "the suite ended with exit 124, as `timeout` does at its limit");
  if (signal == 0 || is_crash(signal)) return std::nullopt;
  return inconclusive(Reason::Unfinished, fmt::format("the suite was ended by {}, which is no crash",
                                                      ExitStatus{.signal = signal}.describe()));
}

Grade grade_any_failure(const Trial& trial) {
  if (auto outside = grade_outside_end(trial)) return *outside;
  const std::vector<std::string>& red = trial.checks.red_checks;
  if (!red.empty()) return {Verdict::Killed, Reason::None, fmt::format("red at \"{}\"", red.front())};
  const ExitStatus& status = trial.suite.status;
  if (could_not_start(status))
    return inconclusive(Reason::Unfinished, fmt::format("the suite could not start ({})", status.describe()));
  const int signal = fatal_signal(status);
  return {Verdict::Killed, Reason::None,
          signal != 0 ? "the suite crashed with " + ExitStatus{.signal = signal}.describe()
                      : fmt::format("the suite failed ({})", status.describe())};
}

std::string with_message(const std::string& why, const CheckSummary& run) {
  return run.message.empty() ? why : why + ": " + run.message;
}

Grade grade_failure(const Trial& trial, const Expectation& expectation) {
  const CheckSummary& run = trial.checks;
  const ExitStatus& status = trial.suite.status;
  if (run.named == NamedCheck::HookFailed) {
    return {Verdict::WrongRed, Reason::None,
            with_message(fmt::format("a hook around \"{}\" failed, and its body did not", expectation.label),
                         run)};
  }
  if (run.named == NamedCheck::Unclear) {
    return inconclusive(
        Reason::Unfinished,
        fmt::format("a test with \"{}\" in its name failed, but that may be a hook's failure, an "
                    "allowed one or another test's; give the whole name, and assert in the test's body",
                    expectation.label));
  }
  if (expectation.any_check ? run.red_checks.empty() : run.named != NamedCheck::Red) {
    if (auto infra_failure = grade_infra_failure(run.infra_failure, "a check")) return *infra_failure;
    if (fatal_signal(status) == SIGKILL) {
      return inconclusive(Reason::Memory,
                          "the suite was ended by SIGKILL, as the kernel does when memory runs out");
    }
  }
  if (expectation.any_check) return grade_any_failure(trial);
  if (!run.completed) {
    return inconclusive(Reason::Unfinished,
                        fmt::format("the suite ended ({}) without its completion marker", status.describe()));
  }
  if (run.named == NamedCheck::Red)
    return {Verdict::Killed, Reason::None,
            with_message(fmt::format("red at \"{}\"", expectation.label), run)};
  return {Verdict::WrongRed, Reason::None,
          fmt::format("the suite failed ({}), but not at \"{}\"", status.describe(), expectation.label)};
}

Grade grade_trial(const Baseline& baseline, const Trial& trial, const Observation& observation,
                  const Expectation& expectation) {
  if (auto limit = grade_limit(trial.build, "build", "\"buildTimeoutMs\"")) return *limit;
  if (!trial.build.success()) {
    return {Verdict::Error, Reason::BuildFailed,
            fmt::format("the mutant does not build ({})", trial.build.describe())};
  }
  // Whatever failed may have failed for want of space.
  if (trial.suite.kind == JobEnding::Kind::OutOfSpace) return *grade_limit(trial.suite, "suite", "");
  if (expectation.any_check && trial.failed_before_stop && !trial.missed && !trial.cancelled())
    return grade_any_failure(trial);
  if (trial.suite.is_endless && !trial.suite.spun)
    return inconclusive(Reason::Timeout, "the mutant deadlocks: every thread waits, with no time limit");
  if (trial.suite.is_endless)
    return inconclusive(Reason::Timeout, "the mutant loops forever: its program came back to the same state");
  if (trial.looped && !trial.cancelled())
    return inconclusive(Reason::Timeout,
                        "the mutant kept the tests busy for all of their time, as an endless loop does");
  if (auto limit = grade_limit(trial.suite, "suite", "--timeout or \"timeoutMs\"")) return *limit;
  if (auto infra_failure =
          grade_infra_failure(infra_failure_of(trial.checks.named), "\"" + expectation.label + "\""))
    return *infra_failure;
  if (trial.missed && trial.suite.success() && observation.reach == Reach::NotYetSeen) return unreached();
  if (trial.missed) {
    return inconclusive(Reason::Flaky, trial.suite.success()
                                           ? "the suite runs this code in some runs only"
                                           : "the suite failed in a run that never reached the mutant");
  }
  return trial.suite.success() ? grade_exit_zero(baseline, trial.checks, observation, expectation)
                               : grade_failure(trial, expectation);
}

Grade grade_repeats(const Baseline& baseline, const Observation& observation,
                    const Expectation& expectation) {
  std::vector<Grade> grades;
  for (const Trial& trial : observation.trials) {
    grades.push_back(grade_trial(baseline, trial, observation, expectation));
    grades.back().trial = grades.size() - 1;
    if (grades.back().verdict == Verdict::NotRun) return grades.back();
  }
  Grade result = grades.front();
  result.kills = static_cast<size_t>(std::ranges::count(grades, Verdict::Killed, &Grade::verdict));
  const auto other =
      std::ranges::find_if(grades, [&](const Grade& g) { return g.verdict != result.verdict; });
  if (other != grades.end()) {
    result.why = fmt::format("killed in {} of {} runs: one gave {} and another {}", result.kills,
                             grades.size(), passed(result) ? "a pass" : name_of(result.verdict),
                             passed(*other) ? "a pass" : name_of(other->verdict));
    if (result.verdict != Verdict::Killed && other->verdict == Verdict::Killed) result.trial = other->trial;
    result.verdict = Verdict::Inconclusive;
    result.reason = Reason::Flaky;
  } else if (grades.size() > 1) {
    result.why += fmt::format(" ({0} of {0} runs)", grades.size());
  }
  return result;
}

}  // namespace

bool Trial::cancelled() const {
  return build.kind == JobEnding::Kind::Cancelled || suite.kind == JobEnding::Kind::Cancelled;
}

Grade grade(const Baseline& baseline, const Observation& observation, const Expectation& expectation) {
  if (expectation.ignored) return {Verdict::Ignored, Reason::None, "a comment in the source suppresses it"};
  if (observation.obstacle) return {Verdict::Error, observation.obstacle->reason, observation.obstacle->why};
  if (!observation.tree_moved.empty()) {
    return inconclusive(Reason::TreeMoved, "the project changed during the run: " + observation.tree_moved);
  }
  if (!baseline.failure.empty())
    return {Verdict::NotRun, Reason::RedBaseline, "the suite is red with no mutant"};
  if (baseline.checks.named == NamedCheck::Red ||
      infra_failure_of(baseline.checks.named) != InfraFailure::None) {
    return {Verdict::NotRun, Reason::RedBaseline,
            fmt::format("\"{}\" is red with no mutant, although the suite exits 0", expectation.label)};
  }
  if (baseline.checks.named == NamedCheck::Skipped) {
    return {Verdict::Error, Reason::Skipped,
            fmt::format("\"{}\" is skipped at baseline, so it cannot go red", expectation.label)};
  }
  if (observation.trials.empty()) {
    if (observation.reach == Reach::Never) return unreached();
    if (observation.reach == Reach::NeverDiffered)
      return {Verdict::Survived, Reason::NeverDiffered, observation.missing_input};
    return {Verdict::NotRun, Reason::None, "the run ended before this cell began"};
  }

  Grade result = grade_repeats(baseline, observation, expectation);
  if (result.verdict == Verdict::Ungradable && observation.awaits_evidence) return cut_short();
  if (result.verdict == Verdict::Killed && !observation.unsteady.empty()) {
    result.verdict = Verdict::Inconclusive;
    result.reason = Reason::Flaky;
    result.why = fmt::format("{} went red, but it also fails with no mutant {}",
                             expectation.any_check ? "the suite" : "\"" + expectation.label + "\"",
                             observation.unsteady);
  }
  return result;
}

}  // namespace reproof
