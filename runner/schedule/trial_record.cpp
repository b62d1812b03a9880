#include "runner/schedule/trial_record.hpp"

namespace reproof {

std::string TrialRecord::failure() const {
  if (!build.success()) return "the build failed (" + build.describe() + ")";
  if (!explored.fault.empty()) return explored.fault;
  return suite.success() ? "" : "the suite failed (" + suite.describe() + ")";
}

TrialRecord run_as_step(Progress& progress, unsigned worker, const std::string& step,
                        const std::function<TrialRecord()>& run) {
  progress.started(worker, step);
  TrialRecord record = run();
  progress.finished(worker, record.cancelled() ? "stopped" : record.green() ? "green" : "red");
  return record;
}

}  // namespace reproof
