#include "runner/run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "project/files/snapshot.hpp"
#include "project/git/status.hpp"
#include "runner/experiment.hpp"
#include "runner/old_suite.hpp"
#include "runner/plan/settings.hpp"
#include "runner/report_sources.hpp"
#include "runner/schedule/run_state.hpp"
#include "runner/workspace/confined_in_place.hpp"
#include "runner/workspace/copies.hpp"
#include "runner/workspace/in_place.hpp"
#include "runner/workspace/overlay.hpp"
#include "runner/workspace/overlay_support.hpp"
#include "runner/workspace/recovery.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// Tries the workspaces that the options allow, the best first.
class WorkspaceChoice {
 public:
  WorkspaceChoice(const Project& project, const Plan& plan, const RunOptions& options, Progress& progress)
      : project_(project), plan_(plan), options_(options), progress_(progress) {}

  Report run(TreeLock& lock) {
    make_ignored_dir(project_.results_dir());
    try {
      if (auto report = try_apart()) return std::move(*report);
    } catch (const NeedsInPlace& why) {
      if (options_.isolation != Isolation::Auto)
        throw Error(std::string("the run needs --isolation in-place: ") + why.what());
      progress_.notice(std::string("running in place, one cell at a time: ") + why.what());
    }
    lock.make_exclusive();
    return run_in(plan_.confinement.is_on
                      ? make_confined_in_place_workspace(project_, plan_, lock, options_.jobs,
                                                         options_.restore_deadline, notify_)
                      : make_in_place_workspace(project_, plan_, lock, options_.restore_deadline, notify_));
  }

 private:
  /// Nothing if the real tree is the better place.
  std::optional<Report> try_apart() {
    if (options_.isolation == Isolation::InPlace) return std::nullopt;
    try {
      if (options_.isolation != Isolation::Copy)
        return run_in(make_overlay_workspace(project_, plan_, options_.jobs));
    } catch (const OverlayRefused& why) {
      if (options_.isolation == Isolation::Overlay)
        throw Error(std::string("cannot use overlays: ") + why.what());
      // One build serves all switched mutants, and a configured build folder works only where it is.
      const bool builds_once = plan_.has_switches() && plan_.confinement.is_on &&
                               std::ranges::any_of(plan_.suites, &Suite::has_compiled_target);
      progress_.notice(
          std::string(builds_once ? "building in the real tree" : "running in copies of the project") +
          ", for want of overlays: " + why.what());
      if (builds_once) return std::nullopt;
    }
    return run_in(
        make_copy_workspace(project_, plan_, options_.jobs, options_.isolation == Isolation::Auto, notify_));
  }

  Report run_in(const std::unique_ptr<Workspace>& workspace) {
    Report report = run_experiment(project_, plan_, *workspace, options_, progress_);
    for (const fs::path& folder : workspace->outside_builds()) options_.note_outside_build(folder);
    return report;
  }

  const Project& project_;
  const Plan& plan_;
  const RunOptions& options_;
  Progress& progress_;
  Notify notify_ = [this](const std::string& message) { progress_.notice(message); };
};

std::optional<ShardRecord> record_shard(const Project& project, const std::vector<Fixture>& fixtures,
                                        const Plan& plan, const RunOptions& options) {
  if (!plan.shard) return std::nullopt;
  std::vector<const Fixture*> all;
  all.reserve(fixtures.size());
  for (const Fixture& fixture : fixtures) all.push_back(&fixture);
  ShardRecord shard = *plan.shard;
  shard.settings = digest_of(settings_of(all, options));
  shard.work = digest_work(project);
  return shard;
}

std::string describe_shard(const Plan& plan) {
  const auto own = std::ranges::count(plan.cells, true, &Cell::selected);
  return fmt::format("shard {}/{} {} of {}", plan.shard->index, plan.shard->count,
                     own == 0 ? "is empty and passes: it has none" : fmt::format("has {}", own),
                     counted(plan.shard->total, "cell"));
}

Report report_on(const Project& project, const std::function<std::vector<Fixture>()>& load,
                 const RunOptions& options, Progress& progress,
                 const std::function<Report(const Plan&, TreeLock&)>& grade_cells) {
  const auto started = std::chrono::steady_clock::now();
  const Notify notify = [&](const std::string& message) { progress.notice(message); };
  TreeLock lock(project, notify);
  if (recover_dead_run(project, lock, notify)) lock.make_shared();

  std::vector<Fixture> fixtures = load();
  const auto& suite_from = options.plan.suite_from;
  const OldSuite old_suite = suite_from ? take_old_suite(project, *suite_from, fixtures, notify) : OldSuite();
  Plan plan = make_plan(project.root, fixtures, options.plan);
  plan.substitutes = old_suite.substitutes;
  const Revision revision = read_revision(project);

  std::optional<ShardRecord> shard = record_shard(project, fixtures, plan, options);
  if (plan.shard) progress.notice(describe_shard(plan));
  Report report = plan.shard && plan.cells.empty() ? Report{.isolation = "none"} : grade_cells(plan, lock);
  report.shard = std::move(shard);
  if (suite_from) note_old_suite(report, old_suite.commit);
  report.revision = revision.commit;
  report.uncommitted = revision.uncommitted;
  report.notices = progress.notices();
  std::size_t all_cells = 0;
  for (const Fixture& fixture : fixtures) {
    report.fixtures.push_back({fixture.path, fixture.guard, fixture.why});
    all_cells += fixture.mutations.size();
  }
  const std::size_t chosen = plan.shard ? plan.shard->total : report.cells.size();
  if (!options.plan.only.empty() && chosen < all_cells) report.unselected = all_cells - chosen;
  attach_sources(report, plan, project);
  report.duration = std::chrono::duration_cast<Milliseconds>(std::chrono::steady_clock::now() - started);
  return report;
}

}  // namespace

Report list_fixtures(const Project& project, const std::function<std::vector<Fixture>()>& load,
                     const RunOptions& options, Progress& progress) {
  return report_on(project, load, options, progress, [](const Plan& plan, TreeLock&) {
    return Report{.isolation = "none", .cells = RunState(plan).results()};
  });
}

Report run_fixtures(const Project& project, const std::function<std::vector<Fixture>()>& load,
                    const RunOptions& options, Progress& progress) {
  return report_on(project, load, options, progress, [&](const Plan& plan, TreeLock& lock) {
    require_no_nested_journal(project, plan.target_paths(project.root));
    return WorkspaceChoice(project, plan, options, progress).run(lock);
  });
}

}  // namespace reproof
