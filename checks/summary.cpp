#include "checks/summary.hpp"

#include <algorithm>

#include "checks/check_match.hpp"
#include "checks/records/check_names.hpp"
#include "checks/records/lines.hpp"

namespace reproof {
namespace {

using namespace output;

bool is_failure(NamedCheck named) { return named == NamedCheck::Red || named > NamedCheck::Vanished; }

/// The three transcripts of a judgement, as `match_on_console` takes them.
struct Runs {
  const Transcript& known;
  const Transcript& before;
  const Transcript& run;

  /// Of each new failure that a plug-in reported.
  [[nodiscard]] std::vector<InfraFailure> reported_causes() const {
    std::vector<InfraFailure> causes;
    for (const ReportedFailure& failure : run.reported.failed) {
      if (is_new_failure(before, failure)) causes.push_back(reported_cause(known, before, run, failure));
    }
    return causes;
  }
};

/// A plug-in's word stands. The console speaks for the checks that no plug-in knows.
CheckMatch match_named(const Runs& runs, const std::string& label) {
  CheckMatch console = match_on_console(runs.known, runs.before, runs.run, label);
  if (runs.known.reported.results + runs.run.reported.results == 0) return console;
  CheckMatch reported = match_in_reported(runs.known, runs.before, runs.run, label);
  const std::vector<InfraFailure> causes = runs.reported_causes();

  const bool is_named_on_console = console.quality && console.quality != MatchQuality::Part;
  if (reported.quality && (reported.quality != MatchQuality::Part || !is_named_on_console)) {
    // Another step of the command may have a check of the same name.
    const bool has_twin = causes.empty() && is_named_on_console && console.lost_a_pass;
    return has_twin && console.named == NamedCheck::Red ? console : reported;
  }
  if (!console.quality && is_failure(reported.named)) return reported;
  // What wraps the framework, or quotes it, fails for the framework's reason.
  if (console.named == NamedCheck::Red && !causes.empty() &&
      std::ranges::count(causes, InfraFailure::None) == 0)
    console.named = named_for(causes.front());
  return console;
}

InfraFailure new_infra_failure(const Runs& runs) {
  const std::vector<InfraFailure> causes = runs.reported_causes();
  for (const InfraFailure cause :
       {InfraFailure::Memory, InfraFailure::Timeout, InfraFailure::NotStarted, InfraFailure::Cancelled}) {
    const auto index = static_cast<size_t>(cause);
    if (runs.run.infra_failures.at(index) > runs.before.infra_failures.at(index) ||
        std::ranges::count(causes, cause) > 0)
      return cause;
  }
  return has_new_refusal(runs.before, runs.run, {}) ? InfraFailure::Refused : InfraFailure::None;
}

std::string described(const std::string& name, const std::string& details) {
  return details.empty() ? name : name + ": " + details;
}

bool is_own_record(const Transcript& baseline, const FailedCheck& check) {
  return (check.origin == Origin::Framework || check.origin == Origin::Marked) &&
         !is_only_a_file(baseline, check.name);
}

/// A failed hook is listed too, since it is why the suite failed. It is no check to name.
void list_red(CheckSummary& reading, InfraFailure cause, const std::string& name, const std::string& details,
              std::string_view own_name) {
  constexpr size_t most_listed = 100;
  if (reading.red_checks.size() >= most_listed) return;
  if (cause == InfraFailure::Hook)
    reading.red_checks.push_back(described(name, std::string(in_a_hook) + details));
  if (cause != InfraFailure::None) return;
  reading.red_checks.push_back(described(name, details));
  if (reading.first_red_name.empty()) reading.first_red_name = own_name;
}

/// The console repeats what a plug-in reported, in other words.
void list_red_checks(const Runs& runs, CheckSummary& reading) {
  for (const ReportedFailure& failure : runs.run.reported.failed) {
    if (!is_new_failure(runs.before, failure)) continue;
    list_red(reading, reported_cause(runs.known, runs.before, runs.run, failure), failure.id, failure.message,
             failure.id);
  }
  if (!runs.run.reported.failed.empty()) return;
  for (const FailedCheck& check : runs.run.failed) {
    if (!is_new_failure(runs.before, runs.run, check.name, check.origin)) continue;
    std::string_view label;
    if (reading.first_red_name.empty() && is_own_record(runs.known, check)) {
      label = check.name;
      if (check.origin == Origin::Marked) label = label_for(label, runs.known.passed, runs.run.passed);
    }
    list_red(reading, console_cause(runs.before, runs.run, check), check.name, check.details, label);
  }
}

CheckSummary summary(const Runs& runs, const std::string& label, const std::string& completion_marker) {
  const std::string marker = clean_text(completion_marker);
  CheckMatch match = match_named(runs, label);
  return {.named = match.named,
          .infra_failure = new_infra_failure(runs),
          .marks = runs.run.marks,
          .completed = marker.empty() || std::ranges::binary_search(runs.run.markers_seen, marker),
          .skipped_checks = std::max(runs.run.skipped, runs.run.reported.skipped),
          .message = std::move(match.message)};
}

/// For a run in which no check is red: whether it shows that the tests never began.
InfraFailure why_nothing_failed(const Runs& runs, const std::string& label) {
  if (runs.run.build_errors > runs.before.build_errors) return InfraFailure::Unbuilt;
  const bool is_missed =
      match_in_reported(runs.known, runs.before, runs.run, label).named == NamedCheck::Vanished;
  return is_missed ? InfraFailure::NotStarted : InfraFailure::None;
}

}  // namespace

CheckSummary read_run(const Transcript& baseline, const Transcript& run, const std::string& label,
                      const std::string& completion_marker) {
  const Runs runs{baseline, baseline, run};
  CheckSummary reading = summary(runs, label, completion_marker);
  list_red_checks(runs, reading);
  if (reading.infra_failure == InfraFailure::None && reading.red_checks.empty())
    reading.infra_failure = why_nothing_failed(runs, label);
  return reading;
}

bool shows_failed_check(const Transcript& baseline, const Transcript& partial) {
  // The console cannot tell why a test that a plug-in reports has failed.
  if (baseline.reported.results > 0) {
    return std::ranges::count(Runs{baseline, baseline, partial}.reported_causes(), InfraFailure::None) > 0;
  }
  return !partial.causes_come_last && std::ranges::any_of(partial.failed, [&](const FailedCheck& check) {
    return !check.may_be_forgiven && is_own_record(baseline, check) &&
           console_cause(baseline, partial, check) == InfraFailure::None &&
           is_new_failure(baseline, partial, check.name, check.origin);
  });
}

CheckSummary read_baseline(const Transcript& baseline, const std::string& label,
                           const std::string& completion_marker) {
  static const Transcript nothing;
  CheckSummary reading = summary({baseline, nothing, baseline}, label, completion_marker);
  for (const ReportedFailure& failure : baseline.reported.failed)
    reading.red_checks.push_back(described(failure.id, failure.message));
  if (!reading.red_checks.empty()) return reading;
  for (const FailedCheck& check : baseline.failed)
    reading.red_checks.push_back(described(check.name, check.details));
  return reading;
}

std::vector<std::string> passed_checks(const Transcript& transcript) {
  std::unordered_set<std::string_view> seen;
  std::vector<std::string> names;
  // A plain script prints checks of its own.
  const bool has_tests = transcript.reported.passed.size() > transcript.reported.passed_files.size();
  for (const std::string& name : has_tests ? transcript.reported.passed : transcript.passed) {
    if (seen.insert(name).second) names.push_back(name);
  }
  return names;
}

bool shows_build_error(const Transcript& transcript) { return transcript.build_errors > 0; }

bool has_reported_results(const Transcript& transcript) { return transcript.reported.results > 0; }

}  // namespace reproof
