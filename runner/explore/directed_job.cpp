#include "runner/explore/directed_job.hpp"

#include "checks/summary.hpp"

namespace reproof::explore {
namespace {

/// About the longest that a schedule may hold a run up.
Milliseconds holding_time(const Schedule& schedule) {
  Duration time = 2 * schedule.patience + std::chrono::seconds(5);
  for (const Entry& entry : schedule.entries)
    time += entry.delay + (entry.role == Entry::Role::Optional ? reaction_time : Duration());
  return std::chrono::ceil<Milliseconds>(time);
}

}  // namespace

Trace run_directed(const Schedule& schedule, const std::vector<relay::Upstream>& upstreams,
                   const std::filesystem::path& folder, const RunJob& run) {
  relay::ExploredRun directed(schedule, upstreams, folder);
  run(directed.variables(), schedule.entries.empty() ? Milliseconds(0) : holding_time(schedule));
  return directed.finish();
}

RunResult result_of(Trace trace, const JobEnding& ending, const Transcript& transcript) {
  RunResult result{.trace = std::move(trace), .cancelled = ending.kind == JobEnding::Kind::Cancelled};
  if (ending.success()) return result;
  result.failure = ending.kind == JobEnding::Kind::TimedOut ? "timed out" : ending.describe();
  result.red_checks = read_baseline(transcript, "", "").red_checks;
  return result;
}

}  // namespace reproof::explore
