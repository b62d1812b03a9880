#pragma once

#include <array>
#include <functional>

#include "runner/supervisor/call_policy.hpp"
#include "runner/supervisor/job.hpp"
#include "runner/supervisor/resource_watch.hpp"
#include "support/descriptor.hpp"

namespace reproof {

/// Runs jobs so that nothing outlives them. It adopts every orphan below this process and kills every child
/// of it, so it belongs in a process that has no other work.
class Reaper {
 public:
  Reaper();

  /// Both streams go to `output`. The job is cancelled as soon as `cancel` is readable; -1 never is.
  JobEnding run(const Job& job, CallPolicy& policy, int output, int cancel);

 private:
  /// `goes_on` is asked once, when the job meets its CPU limit or its loop alarm.
  JobEnding::Kind watch(const Job& job, pid_t leader, std::array<int, 2> cancels,
                        const std::function<bool()>& goes_on, ResourceWatch& resources, JobEnding& ending);
  void await_stop();
  void clear_notices();

  Descriptor child_notices_;
};

}  // namespace reproof
