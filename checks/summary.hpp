#pragma once

#include <string>
#include <vector>

#include "checks/records/infra_failure.hpp"
#include "checks/transcript.hpp"

namespace reproof {

/// What a run shows of the check that `expectRed` names. Saved results hold the numbers.
enum class NamedCheck {
  /// No sign of it, here or at baseline. A suite may be silent about its passes.
  Unseen,
  Passed,
  Red,
  Skipped,
  /// It passed at baseline, and this run has no record of it.
  Vanished,
  /// The framework reports that it ran out of time.
  TimedOut,
  /// The framework reports that it could not be started.
  NotStarted,
  /// It failed for lack of memory.
  OutOfMemory,
  Cancelled,
  /// It failed after the relay refused it a wait or a count.
  Refused,
  /// What runs before or after its body failed.
  HookFailed,
  /// A check failed, and the framework could not be asked whether that is the named one, or may fail.
  Unclear,
};

/// One run's output, judged for one cell. Small, so that a run keeps one for each cell.
struct CheckSummary {
  NamedCheck named = NamedCheck::Unseen;
  /// One that the output reports anywhere, and the baseline's did not.
  InfraFailure infra_failure = InfraFailure::None;
  std::size_t marks = 0;
  /// The completion marker appeared, or none was asked for.
  bool completed = true;
  /// The checks that are red here and were not at baseline, earliest first, each with its details. Bounded.
  std::vector<std::string> red_checks;
  std::size_t skipped_checks = 0;
  /// The earliest of `red_checks` that is a check's own record, as an `expectRed` would name it.
  std::string first_red_name;
  /// What the named check's failure said.
  std::string message;
};

/// `label` and `completion_marker` were in the watch of both transcripts. With an empty label, `named` is
/// `Unseen`.
CheckSummary read_run(const Transcript& baseline, const Transcript& run, const std::string& label,
                      const std::string& completion_marker);

/// Whether output that was cut short shows for certain that a check failed, and did not at baseline.
bool shows_failed_check(const Transcript& baseline, const Transcript& partial);

/// The baseline by itself: `red_checks` has all of its failed checks, and `named` is `Red` if the named check
/// already fails there.
CheckSummary read_baseline(const Transcript& baseline, const std::string& label,
                           const std::string& completion_marker);

/// The names of the earliest checks that passed, each once, in the form that `red_checks` opens with.
std::vector<std::string> passed_checks(const Transcript& transcript);

bool shows_build_error(const Transcript& transcript);

/// Whether a plug-in reported any test.
bool has_reported_results(const Transcript& transcript);

}  // namespace reproof
