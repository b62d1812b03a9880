#pragma once

#include <functional>

#include "checks/transcript.hpp"
#include "relay/explore/exploration.hpp"
#include "relay/net/explored_run.hpp"
#include "support/job_ending.hpp"

namespace reproof::explore {

/// Runs the command with these variables, and with so much more time for the schedule's holds.
using RunJob = std::function<void(const Environment& variables, Milliseconds extra_time)>;

/// The command must see `folder` under the same path.
Trace run_directed(const Schedule& schedule, const std::vector<relay::Upstream>& upstreams,
                   const std::filesystem::path& folder, const RunJob& run);

RunResult result_of(Trace trace, const JobEnding& ending, const Transcript& transcript);

}  // namespace reproof::explore
