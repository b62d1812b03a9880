#include "checks/check_match.hpp"

#include <algorithm>

namespace reproof::output {

bool has_new_refusal(const Transcript& before, const Transcript& run, Period period) {
  return std::ranges::any_of(run.refusals, [&](const RefusedCall& call) {
    return (call.time == 0 || (period.start <= call.time && call.time <= period.end)) &&
           std::ranges::count(run.refusals, call.rule, &RefusedCall::rule) >
               std::ranges::count(before.refusals, call.rule, &RefusedCall::rule);
  });
}

NamedCheck named_for(InfraFailure cause) {
  switch (cause) {
    case InfraFailure::Timeout:
      return NamedCheck::TimedOut;
    case InfraFailure::Memory:
      return NamedCheck::OutOfMemory;
    case InfraFailure::NotStarted:
    case InfraFailure::Unbuilt:
      return NamedCheck::NotStarted;
    case InfraFailure::Cancelled:
      return NamedCheck::Cancelled;
    case InfraFailure::Refused:
      return NamedCheck::Refused;
    case InfraFailure::Hook:
      return NamedCheck::HookFailed;
    case InfraFailure::None:
      break;
  }
  return NamedCheck::Red;
}

NamedCheck named_by_tallies(const Tally& then, const Tally& now) {
  if (now.skipped > then.skipped && (now.passed == 0 || now.passed < then.passed)) return NamedCheck::Skipped;
  if (now.passed > 0) return NamedCheck::Passed;
  if (then.passed > 0) return NamedCheck::Vanished;
  return now.skipped > 0 ? NamedCheck::Skipped : NamedCheck::Unseen;
}

}  // namespace reproof::output
