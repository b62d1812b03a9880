#include "runner/execution/reach_probe.hpp"

#include <algorithm>

#include "mutator/generate/switch_table.hpp"
#include "mutator/languages/languages.hpp"
#include "runner/execution/stale_programs.hpp"
#include "runner/execution/written_changes.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// Of one suite. A cell's slot is its index in the plan.
class ReachProbe {
 public:
  ReachProbe(const TrialRunner& runner, RunState& state, std::size_t suite, Progress& progress)
      : runner_(runner), state_(state), plan_(state.plan), suite_(suite), progress_(progress) {}

  void run(unsigned jobs) {
    place_probes(jobs);
    const auto readings = run_probes();
    if (!readings) return;
    for (const scan::Insertion& insertion : probes_.insertions) {
      state_.cells[insertion.slot].observation.reach = (*readings)[insertion.slot].hits > 0 ? Reach::Reached
                                                       : probes_.partial.contains(insertion.slot)
                                                           ? Reach::Unknown
                                                           : Reach::Never;
    }
  }

 private:
  [[nodiscard]] bool is_in_doubt(std::size_t cell) const {
    return plan_.cells[cell].selected && state_.cells[cell].observation.reach == Reach::Unknown &&
           passed(state_.grade_of(cell));
  }

  void probe_expression(std::size_t cell, scan::AtCompileTime manner) {
    const scan::Candidate& expression = *plan_.cells[cell].mutation->expression;
    probes_.insertions.push_back(scan::language_of(expression).probe_for(expression, cell, manner));
  }

  void place_probes(unsigned jobs) {
    std::vector<std::size_t> cells = state_.suites[suite_].cells;
    std::erase_if(cells, [&](std::size_t cell) { return !is_in_doubt(cell); });
    probes_ = probe_edits(runner_.project, plan_, cells, jobs, [&](const std::string& fault) {
      progress_.notice("no probe can show whether the code runs: " + fault);
    });
    for (const std::size_t cell : cells) {
      if (plan_.cells[cell].mutation->expression) probe_expression(cell, scan::AtCompileTime::BreakTheBuild);
    }
    for (scan::Insertion& insertion : probes_.insertions)
      insertion.includers = plan_.includers_of(plan_.cells[insertion.slot], *insertion.source);
  }

  /// A slot that was not hit needs a second run that agrees, and proof that the programs held its probe.
  void check_misses(const TrialRecord& first, const RunTests& run_again) {
    programs_.reset();
    const auto readings = scan::read_probing_table(first.table, plan_.cells.size());
    if (!first.green() || !readings) return;
    std::vector<scan::Insertion> missed;
    std::ranges::copy_if(
        probes_.insertions, std::back_inserter(missed), [&](const scan::Insertion& insertion) {
          return (*readings)[insertion.slot].hits == 0 && !probes_.partial.contains(insertion.slot);
        });
    if (missed.empty()) return;
    programs_ = check_programs(plan_, plan_.suites[suite_], missed, run_again);
    const bool is_loaded = programs_ && scan::was_loaded(programs_->table);
    const std::string kept = find_kept_result(plan_, state_.suites[suite_].baseline->first_tests, run_again);
    if (!kept.empty()) {
      progress_.notice("the suite wrote " + printable(kept) +
                       " only in its first run and may now leave tests out, "
                       "so no probe can show what it never runs");
    } else if (programs_ && !programs_->stale.empty()) {
      progress_.notice(programs_->describe());
    } else if (programs_ && !is_loaded) {
      progress_.notice(
          "no program that the suite ran holds a probe: the code is not linked into any, the build "
          "does not renew them, or the suite caches its result");
    }
    for (const scan::Insertion& insertion : missed) {
      if (!is_loaded || !kept.empty() || programs_->stale.contains(insertion.source->file))
        probes_.partial.insert(insertion.slot);
    }
  }

  /// A probe that broke the build may be evaluated by the compiler, so it gets a second try for run time
  /// alone.
  void drop_blamed(const std::set<std::size_t>& blamed) {
    std::erase_if(probes_.insertions,
                  [&](const scan::Insertion& insertion) { return blamed.contains(insertion.slot); });
    for (const std::size_t cell : blamed) {
      if (plan_.cells[cell].mutation->expression && probes_.partial.insert(cell).second)
        probe_expression(cell, scan::AtCompileTime::RecordNothing);
    }
  }

  std::optional<std::vector<scan::SlotReading>> run_probes() {
    std::vector<scan::Insertion>& insertions = probes_.insertions;
    const std::size_t slots = plan_.cells.size();
    while (!insertions.empty() && !should_stop(runner_.deadline)) {
      const MeasuredBaseline& baseline = *state_.suites[suite_].baseline;
      const Mutant probed = scan::instrument_all(insertions, switch_table_path(runner_.project), slots);
      TrialSetup setup = setup_after(baseline, plan_.suites[suite_]);
      setup.mutant = &probed;
      setup.after_restore = plan_.cells[insertions.front().slot].mutation->after_restore;
      CellLog log;
      progress_.expect(1, 1);
      const TrialRecord record = run_as_step(progress_, 0, "reach probe", [&] {
        return runner_.with_table(scan::probing_table(slots))
            .run(0, setup, baseline.limits, log, Steps::BuildAndTest,
                 {.follow_up = std::bind_front(&ReachProbe::check_misses, this)});
      });
      if (record.restore_failure) progress_.notice(*record.restore_failure);
      auto readings = scan::read_probing_table(programs_ ? programs_->table : record.table, slots);
      if (record.cancelled()) break;
      if (record.green() && readings) return readings;
      if (record.build.success()) {
        insertions.clear();
      } else {
        drop_blamed(scan::blame_build(insertions, log.text()));
      }
      if (insertions.empty()) {
        progress_.notice("with a reach probe, " +
                         (record.green() ? "the suite removed the probe's file" : record.failure()) +
                         " (log: " + save_log(log, runner_.project, "reach") + ")");
      }
    }
    return std::nullopt;
  }

  const TrialRunner& runner_;
  RunState& state_;
  const Plan& plan_;
  std::size_t suite_;
  Progress& progress_;
  scan::Probes probes_;
  std::optional<ProgramCheck> programs_;
};

}  // namespace

scan::Probes probe_edits(const Project& project, const Plan& plan, const std::vector<std::size_t>& cells,
                         unsigned jobs, const std::function<void(const std::string&)>& note_fault) {
  scan::Probes probes;
  std::vector<std::size_t> written;
  for (const std::size_t cell : cells) {
    if (plan.cells[cell].mutation->expression) continue;
    if (plan.cells[cell].is_abridged) probes.partial.insert(cell);
    written.push_back(cell);
  }
  for (const auto& [language, request, own] : changes_by_language(project, plan, written, jobs)) {
    try {
      if (language != nullptr) {
        language->probe_changes(request, own, probes);
        continue;
      }
    } catch (const Error& error) {
      note_fault(error.what());
    }
    for (const auto& [cell, change] : own) probes.partial.insert(cell);
  }
  return probes;
}

void probe_reach(const TrialRunner& runner, RunState& state, unsigned jobs, Progress& progress) {
  state.assign_controls();
  for (std::size_t suite = 0; suite < state.suites.size() && !should_stop(runner.deadline); ++suite)
    ReachProbe(runner, state, suite, progress).run(jobs);
}

}  // namespace reproof
