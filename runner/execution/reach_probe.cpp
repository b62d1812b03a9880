#include "runner/execution/reach_probe.hpp"

#include <algorithm>

#include "project/file_kinds.hpp"
#include "mutator/languages/c/schemata.hpp"
#include "mutator/generate/switch_table.hpp"
#include "mutator/languages/c/units.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// A cell's slot is its index in the plan.
struct Probes {
  std::vector<scan::Hook> hooks;
  /// Cells that may matter although no hook of theirs runs.
  std::set<std::size_t> partial;
};

std::vector<std::size_t> cells_in_doubt(const Trials& trials, std::size_t suite) {
  std::vector<std::size_t> cells = trials.ledger.suites[suite].cells;
  std::erase_if(cells, [&](std::size_t cell) {
    const Observation& seen = trials.ledger.cells[cell].observation;
    const bool has_control =
        seen.evidence == Evidence::ControlLine && !trials.plan.cells[cell].mutation->generated;
    return !trials.plan.cells[cell].selected || seen.reach != Reach::Unknown || has_control ||
           !passed(trials.ledger.grade_of(cell));
  });
  return cells;
}

std::map<const Source*, scan::Syntax> parse_targets(const Trials& trials,
                                                    const std::vector<std::size_t>& cells) {
  std::vector<std::shared_ptr<const Source>> files;
  for (const std::size_t cell : cells) {
    for (const FileChange& change : trials.plan.cells[cell].mutant()->changes) {
      if (is_c_family(change.source->file)) files.push_back(change.source);
    }
  }
  std::map<const Source*, scan::Syntax> views;
  std::optional<fs::path> database;
  for (const fs::path& folder : trials.plan.written_folders(trials.runner.project.root)) {
    if (!files.empty() && !database) database = scan::find_compile_database(folder);
  }
  if (!database) return views;
  std::mutex mutex;
  survey(trials.runner.project, scan::load_compile_database(*database), files, trials.options.jobs,
         [&](const scan::Syntax& syntax) {
           const std::scoped_lock lock(mutex);
           views.try_emplace(syntax.source.get(), syntax);
         });
  return views;
}

Probes probes_for_written(const Trials& trials, const std::vector<std::size_t>& cells) {
  std::map<const Source*, scan::Syntax> views;
  try {
    views = parse_targets(trials, cells);
  } catch (const Error& error) {
    trials.progress.notice(std::string("no probe can show whether the code runs: ") + error.what());
  }
  Probes probes;
  for (const std::size_t cell : cells) {
    for (const FileChange& change : trials.plan.cells[cell].mutant()->changes) {
      const auto view = views.find(change.source.get());
      for (const Splice& splice : change.splices) {
        auto hooks =
            view != views.end() ? scan::reach_hooks(view->second, splice, cell) : std::vector<scan::Hook>();
        if (hooks.empty() || !scan::hooks_cover(view->second, splice, hooks)) probes.partial.insert(cell);
        std::ranges::move(hooks, std::back_inserter(probes.hooks));
      }
    }
  }
  return probes;
}

Probes probes_for_generated(const Trials& trials, const std::vector<std::size_t>& cells) {
  Probes probes;
  for (const std::size_t cell : cells) {
    probes.hooks.push_back(scan::reach_hook(*trials.plan.cells[cell].mutation->generated, cell,
                                            scan::AtCompileTime::BreakTheBuild));
  }
  return probes;
}

/// A hook that broke the build may be evaluated by the compiler, so it gets a second try for run time alone.
void retreat(const Trials& trials, Probes& probes, const std::set<std::size_t>& blamed) {
  std::erase_if(probes.hooks, [&](const scan::Hook& hook) { return blamed.contains(hook.slot); });
  for (const std::size_t cell : blamed) {
    const auto& found = trials.plan.cells[cell].mutation->generated;
    if (found && probes.partial.insert(cell).second)
      probes.hooks.push_back(scan::reach_hook(*found, cell, scan::AtCompileTime::RecordNothing));
  }
}

std::optional<std::vector<scan::SlotReading>> run_probes(const Trials& trials, std::size_t suite,
                                                         Probes& probes) {
  const std::vector<scan::Hook>& hooks = probes.hooks;
  const std::size_t slots = trials.plan.cells.size();
  const MeasuredBaseline& baseline = *trials.ledger.suites[suite].baseline;
  while (!hooks.empty() && !trials.stopped()) {
    const Mutant probed = scan::instrument(hooks, switch_table_path(trials.runner.project), slots);
    Scene scene = baseline.scene(trials.plan.suites[suite]);
    scene.mutant = &probed;
    scene.after_restore = trials.plan.cells[hooks.front().slot].mutation->after_restore;
    CellLog log;
    trials.progress.expect(1, 1);
    trials.progress.started(0, "reach probe");
    const TrialRecord record =
        trials.runner.with_table(scan::probing_table(slots)).run(0, scene, baseline.limits, log);
    trials.progress.finished(0, outcome_of(record));
    if (record.restore_failure) trials.progress.notice(*record.restore_failure);
    auto readings = scan::read_probing_table(record.table, slots);
    if (record.cancelled()) break;
    if (record.green() && readings) return readings;

    if (record.build.success()) {
      probes.hooks.clear();
    } else {
      retreat(trials, probes, scan::slots_to_blame(hooks, log.text()));
    }
    if (hooks.empty()) {
      trials.progress.notice("with a reach probe, " +
                             (record.green() ? "the suite removed the probe's file" : record.failure()) +
                             " (log: " + log.save(trials.runner.project, "reach") + ")");
    }
  }
  return std::nullopt;
}

}  // namespace

void probe_reach(Trials& trials) {
  trials.ledger.assign_controls();
  for (std::size_t suite = 0; suite < trials.plan.suites.size() && !trials.stopped(); ++suite) {
    const std::vector<std::size_t> cells = cells_in_doubt(trials, suite);
    Probes probes = trials.plan.suites[suite].has_generated_cells ? probes_for_generated(trials, cells)
                                                                  : probes_for_written(trials, cells);
    const auto readings = run_probes(trials, suite, probes);
    if (!readings) continue;
    for (const scan::Hook& hook : probes.hooks) {
      trials.ledger.cells[hook.slot].observation.reach = (*readings)[hook.slot].hits > 0      ? Reach::Reached
                                                         : probes.partial.contains(hook.slot) ? Reach::Unknown
                                                                                              : Reach::Never;
    }
  }
}

}  // namespace reproof
