#include "runner/run.hpp"

#include <algorithm>

#include "runner/experiment.hpp"
#include "runner/workspace/in_place.hpp"
#include "runner/workspace/overlay.hpp"
#include "runner/workspace/overlay_support.hpp"
#include "runner/workspace/recovery.hpp"

namespace reproof {
namespace {

/// Nothing if the run must be made in place.
std::optional<Report> try_overlay(const Project& project, const Plan& plan, const RunOptions& options,
                                  Progress& progress) {
  const auto give_up = [&](const Error& why) {
    if (options.isolation == Isolation::Overlay)
      throw Error(std::string("cannot use overlays: ") + why.what());
    progress.notice(std::string("running in place, one cell at a time: ") + why.what());
    return std::nullopt;
  };
  try {
    const auto workspace = make_overlay_workspace(project, plan, options.jobs);
    return run_experiment(project, plan, *workspace, options, progress);
  } catch (const OverlayRefused& why) {
    return give_up(why);
  } catch (const NeedsInPlace& why) {
    return give_up(why);
  }
}

}  // namespace

Report run_fixtures(const Project& project, const std::function<std::vector<Fixture>()>& load,
                    const RunOptions& options, Progress& progress) {
  const auto started = std::chrono::steady_clock::now();
  const Notify notify = [&](const std::string& message) { progress.notice(message); };
  TreeLock lock(project, notify);
  if (recover_dead_run(project, lock, notify)) lock.make_shared();

  const std::vector<Fixture> fixtures = load();
  const Plan plan = make_plan(project.root, fixtures, options.plan);
  const Revision revision = read_revision(project);

  std::optional<Report> report;
  if (options.isolation != Isolation::InPlace) report = try_overlay(project, plan, options, progress);
  if (!report) {
    lock.make_exclusive();
    const auto workspace = make_in_place_workspace(project, plan, lock, options.restore_deadline, notify);
    report = run_experiment(project, plan, *workspace, options, progress);
  }

  report->revision = revision.commit;
  report->uncommitted = revision.uncommitted;
  report->notices = progress.notices();
  for (const Fixture& fixture : fixtures)
    report->fixtures.push_back({fixture.path, fixture.guard, fixture.why});
  report->duration = std::chrono::duration_cast<Milliseconds>(std::chrono::steady_clock::now() - started);
  return std::move(*report);
}

}  // namespace reproof
