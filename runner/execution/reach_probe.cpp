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
  std::vector<scan::Insertion> insertions;
  /// Cells that may matter although no hook of theirs runs.
  std::set<std::size_t> partial;
};

std::vector<std::size_t> cells_in_doubt(const Trials& trials, std::size_t suite) {
  std::vector<std::size_t> cells = trials.state_.suites[suite].cells;
  std::erase_if(cells, [&](std::size_t cell) {
    const Observation& seen = trials.state_.cells[cell].observation;
    const bool has_control =
        seen.evidence == Evidence::ControlLine && !trials.plan.cells[cell].mutation->generated;
    return !trials.plan.cells[cell].selected || seen.reach != Reach::Unknown || has_control ||
           !passed(trials.state_.grade_of(cell));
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
  parse_units(trials.runner.project, scan::load_compile_database(*database), files, trials.options.jobs,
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
        auto insertions =
            view != views.end() ? scan::reach_insertions(view->second, splice, cell) : std::vector<scan::Insertion>();
        if (insertions.empty() || !scan::insertions_cover(view->second, splice, insertions)) probes.partial.insert(cell);
        std::ranges::move(insertions, std::back_inserter(probes.insertions));
      }
    }
  }
  return probes;
}

Probes probes_for_generated(const Trials& trials, const std::vector<std::size_t>& cells) {
  Probes probes;
  for (const std::size_t cell : cells) {
    probes.insertions.push_back(scan::reach_insertion(*trials.plan.cells[cell].mutation->generated, cell,
                                            scan::AtCompileTime::BreakTheBuild));
  }
  return probes;
}

/// A hook that broke the build may be evaluated by the compiler, so it gets a second try for run time alone.
void retreat(const Trials& trials, Probes& probes, const std::set<std::size_t>& blamed) {
  std::erase_if(probes.insertions, [&](const scan::Insertion& insertion) { return blamed.contains(insertion.slot); });
  for (const std::size_t cell : blamed) {
    const auto& found = trials.plan.cells[cell].mutation->generated;
    if (found && probes.partial.insert(cell).second)
      probes.insertions.push_back(scan::reach_insertion(*found, cell, scan::AtCompileTime::RecordNothing));
  }
}

std::optional<std::vector<scan::SlotReading>> run_probes(const Trials& trials, std::size_t suite,
                                                         Probes& probes) {
  const std::vector<scan::Insertion>& insertions = probes.insertions;
  const std::size_t slots = trials.plan.cells.size();
  const MeasuredBaseline& baseline = *trials.state_.suites[suite].baseline;
  while (!insertions.empty() && !trials.stopped()) {
    const Mutant probed = scan::instrument(insertions, switch_table_path(trials.runner.project), slots);
    TrialSetup setup = baseline.setup(trials.plan.suites[suite]);
    setup.mutant = &probed;
    setup.after_restore = trials.plan.cells[insertions.front().slot].mutation->after_restore;
    CellLog log;
    trials.progress.expect(1, 1);
    trials.progress.started(0, "reach probe");
    const TrialRecord record =
        trials.runner.with_table(scan::probing_table(slots)).run(0, setup, baseline.limits, log);
    trials.progress.finished(0, outcome_of(record));
    if (record.restore_failure) trials.progress.notice(*record.restore_failure);
    auto readings = scan::read_probing_table(record.table, slots);
    if (record.cancelled()) break;
    if (record.green() && readings) return readings;

    if (record.build.success()) {
      probes.insertions.clear();
    } else {
      retreat(trials, probes, scan::slots_to_blame(insertions, log.text()));
    }
    if (insertions.empty()) {
      trials.progress.notice("with a reach probe, " +
                             (record.green() ? "the suite removed the probe's file" : record.failure()) +
                             " (log: " + log.save(trials.runner.project, "reach") + ")");
    }
  }
  return std::nullopt;
}

}  // namespace

void probe_reach(Trials& trials) {
  trials.state_.assign_controls();
  for (std::size_t suite = 0; suite < trials.plan.suites.size() && !trials.stopped(); ++suite) {
    const std::vector<std::size_t> cells = cells_in_doubt(trials, suite);
    Probes probes = trials.plan.suites[suite].has_generated_cells ? probes_for_generated(trials, cells)
                                                                  : probes_for_written(trials, cells);
    const auto readings = run_probes(trials, suite, probes);
    if (!readings) continue;
    for (const scan::Insertion& insertion : probes.insertions) {
      trials.state_.cells[insertion.slot].observation.reach = (*readings)[insertion.slot].hits > 0      ? Reach::Reached
                                                         : probes.partial.contains(insertion.slot) ? Reach::Unknown
                                                                                              : Reach::Never;
    }
  }
}

}  // namespace reproof
