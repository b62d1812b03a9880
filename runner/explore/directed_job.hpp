#pragma once

#include <functional>

#include "checks/transcript.hpp"
#include "relay/explore/exploration.hpp"
#include "relay/net/explored_run.hpp"
#include "runner/supervisor/job.hpp"

namespace reproof::explore {

/// Has `run` run the job under a schedule, with the relays' variables and with time for the schedule's holds.
/// The job must see `folder` under the same path.
Trace run_directed(Job job, const Schedule& schedule, const std::vector<relay::Upstream>& upstreams,
                   const std::filesystem::path& folder, const std::function<void(const Job&)>& run);

RunResult result_of(Trace trace, const JobEnding& ending, const Transcript& transcript);

}  // namespace reproof::explore
