#pragma once
// What each source of results says of the check that a label names. summary.cpp weighs them.

#include <optional>
#include <string>

#include "checks/records/evidence.hpp"
#include "checks/summary.hpp"

namespace reproof::output {

struct CheckMatch {
  NamedCheck named = NamedCheck::Unseen;
  /// What its failure said.
  std::string message;
  /// How well the label fits the best name that either run has. Nothing if it is in no name.
  std::optional<MatchQuality> quality;
  /// It passed at baseline more often than here.
  bool lost_a_pass = false;
};

/// In both, `known` supplies the names of checks, and what is red in `before` is not news.
CheckMatch match_on_console(const Transcript& known, const Transcript& before, const Transcript& run,
                            const std::string& label);
CheckMatch match_in_reported(const Transcript& known, const Transcript& before, const Transcript& run,
                             const std::string& label);

/// Why a check on the console failed, if no assertion did.
InfraFailure console_cause(const Transcript& before, const Transcript& run, const FailedCheck& check);
InfraFailure reported_cause(const Transcript& known, const Transcript& before, const Transcript& run,
                            const ReportedFailure& failure);

/// False if the same check failed as often before. Its name may hold a number that varies.
bool is_new_failure(const Transcript& before, const Transcript& run, std::string_view text, Origin origin);
bool is_new_failure(const Transcript& before, const ReportedFailure& failure);

/// A runner names a file whose tests did not all report. Only a plain script, which passes by that name too,
/// is a check.
bool is_only_a_file(const Transcript& baseline, std::string_view text);

/// Whether the relay then refused a wait or a count, more often than `before` shows for that rule.
bool has_new_refusal(const Transcript& before, const Transcript& run, Period period);

NamedCheck named_for(InfraFailure cause);

/// For a check with no failure that counts.
NamedCheck named_by_tallies(const Tally& then, const Tally& now);

}  // namespace reproof::output
