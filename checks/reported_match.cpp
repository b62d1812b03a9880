// The named check among the results that plug-ins reported.

#include <algorithm>

#include "checks/check_match.hpp"
#include "checks/records/transcript_builder.hpp"

namespace reproof::output {
namespace {

const ReportedLabel& reported_under(const Transcript& transcript, const std::string& name) {
  static const ReportedLabel none;
  const auto found = transcript.reported.labels.find(name);
  return found == transcript.reported.labels.end() ? none : found->second;
}

std::optional<MatchQuality> best_reported_quality(const ReportedLabel& label) {
  for (const MatchQuality quality : {MatchQuality::Whole, MatchQuality::Component, MatchQuality::Part}) {
    const Tally& tally = label.tallies.at(static_cast<size_t>(quality));
    if (tally.passed + tally.skipped + label.failures.at(static_cast<size_t>(quality)).size() > 0)
      return quality;
  }
  return std::nullopt;
}

}  // namespace

bool is_new_failure(const Transcript& before, const ReportedFailure& failure) {
  return std::ranges::count(before.reported.failed, failure.id, &ReportedFailure::id) == 0;
}

InfraFailure reported_cause(const Transcript& known, const Transcript& before, const Transcript& run,
                            const ReportedFailure& failure) {
  if (failure.cause != InfraFailure::None) return failure.cause;
  // Only a plain script is a check. A file of tests that fails by itself did not get to run them.
  if (failure.is_file && &known != &run && !known.reported.passed_files.contains(failure.id))
    return InfraFailure::NotStarted;
  return has_new_refusal(before, run, failure.period) ? InfraFailure::Refused : InfraFailure::None;
}

CheckMatch match_in_reported(const Transcript& known, const Transcript& before, const Transcript& run,
                             const std::string& label) {
  const std::string name = name_in_label(label);
  const ReportedLabel& then = reported_under(before, name);
  const ReportedLabel& now = reported_under(run, name);
  CheckMatch match{.quality = best_reported_quality(then)};
  if (!match.quality) match.quality = best_reported_quality(now);
  const auto index = static_cast<size_t>(match.quality.value_or(MatchQuality::Part));
  match.named = named_by_tallies(then.tallies.at(index), now.tallies.at(index));
  match.lost_a_pass = now.tallies.at(index).passed < then.tallies.at(index).passed;

  for (const ReportedFailure& failure : match.quality ? now.failures.at(index) : now.by_message) {
    // The command ran it again, and then it passed.
    if (!is_new_failure(before, failure) || (failure.passed_later && !match.lost_a_pass)) continue;
    match.named = named_for(reported_cause(known, before, run, failure));
    match.message = failure.message;
    if (match.named == NamedCheck::Red) break;
  }
  return match;
}

}  // namespace reproof::output
