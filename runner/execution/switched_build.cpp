#include "runner/execution/switched_build.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "mutator/languages/c/schemata.hpp"
#include "mutator/generate/switch_table.hpp"
#include "runner/schedule/kill_search.hpp"
#include "runner/schedule/group_probes.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Readings = std::vector<scan::SlotReading>;

/// A cell's slot is its index in the plan.
class Schemata {
 public:
  Schemata(Trials& trials, std::size_t suite)
      : trials_(trials), index_(suite), suite_(trials.plan.suites[suite]), slots_(trials.plan.cells.size()) {
    for (const std::size_t cell : trials.state_.suites[suite].cells) {
      const auto& found = trials.plan.cells[cell].mutation->generated;
      if (found && found->can_switch() && !found->ignored) insertions_.push_back(scan::switch_insertion(*found, cell));
    }
  }

  void run() {
    if (suite_.build.empty() || !build()) return;
    trials_.options.begin_phase("probe");
    if (!measure_baseline()) return;
    const auto probes = probe_twice();
    if (!probes) return;
    for (const scan::Insertion& insertion : insertions_) enter(insertion.slot, (*probes)[0][insertion.slot], (*probes)[1][insertion.slot]);
    look_for_shortcuts();

    trials_.options.begin_phase("mutants");
    trials_.hunt = std::bind_front(&KillSearch::run, std::make_shared<KillSearch>(trials_, index_, std::move(profile_)));
    trials_.try_selected_cells();
  }

 private:
  void give_up(const std::string& why, const std::string& log) const {
    if (!trials_.stopped())
      trials_.progress.notice(why + ", so each mutant gets its own build (log: " + log + ")");
  }

  void drop(const std::set<std::size_t>& slots) {
    std::erase_if(insertions_, [&](const scan::Insertion& insertion) { return slots.contains(insertion.slot); });
  }

  /// Builds again without the mutants that the compiler objects to, until the rest build.
  bool build() {
    const StepTimes limits = baseline_limits(suite_.limits);
    while (!insertions_.empty() && !trials_.stopped()) {
      const Mutant all = scan::instrument(insertions_, switch_table_path(trials_.runner.project), slots_);
      const TrialSetup setup{.suite = suite_,
                        .mutant = &all,
                        .warm_up = true,
                        .host_network = suite_.network == Network::Host,
                        .rebuild_timeout = limits.build};
      CellLog log;
      trials_.progress.expect(1, 1);
      trials_.progress.started(0, "one build with " + counted(insertions_.size(), "mutant"));
      const TrialRecord record =
          trials_.runner.with_table(scan::probing_table(slots_)).run(0, setup, limits, log, Steps::BuildOnly);
      trials_.progress.finished(0, outcome_of(record));
      const std::string saved = log.save(trials_.runner.project, "schemata-" + std::to_string(++builds_));
      if (record.green()) return drop_those_that_ran(record, saved);

      drop(scan::slots_to_blame(insertions_, log.text()));
      if (insertions_.empty()) give_up("the build with all mutants failed", saved);
    }
    return false;
  }

  /// What code computed during the build is in the build's outputs, where no switch reaches it.
  bool drop_those_that_ran(const TrialRecord& build, const std::string& log) {
    const auto readings = scan::read_probing_table(build.table, slots_);
    if (!readings) {
      give_up("the build removed the switch", log);
      return false;
    }
    std::erase_if(insertions_, [&](const scan::Insertion& insertion) { return (*readings)[insertion.slot].hits > 0; });
    return !insertions_.empty();
  }

  bool measure_baseline() {
    trials_.progress.expect(1, 1);
    trials_.progress.started(0, "baseline of " + suite_.command);
    auto baseline = reproof::measure_baseline(
        trials_.runner.with_table(scan::idle_table()), suite_, trials_.options.repeat,
        [&](const std::string& message) { trials_.progress.notice(message); }, BuildState::Built);
    const bool green = baseline && baseline->result.failure.empty();
    trials_.progress.finished(0, !baseline ? "stopped" : green ? "green" : "red");
    if (baseline && !green) give_up("the suite is red with every switch off", baseline->result.log);
    if (!green) return false;
    baseline->is_switched = true;
    trials_.state_.note_baseline(index_, std::move(*baseline));
    return true;
  }

  struct Probe {
    TrialRecord record;
    CellLog log;
  };

  [[nodiscard]] std::array<Probe, 2> run_probes(unsigned jobs) const {
    const TrialSetup setup = trials_.state_.suites[index_].baseline->setup(suite_);
    const TrialRunner runner = trials_.runner.with_table(scan::probing_table(slots_));
    std::array<Probe, 2> probes;
    trials_.progress.expect(probes.size(), jobs);
    run_in_parallel(probes.size(), jobs, [&](unsigned worker, std::size_t i) {
      Probe& probe = probes.at(i);
      trials_.progress.started(worker, "probe");
      // Recording is slower than running, so the cells' limit does not apply.
      probe.record = runner.run(worker, setup, baseline_limits(suite_.limits), probe.log, Steps::TestOnly);
      trials_.progress.finished(worker, outcome_of(probe.record));
    });
    return probes;
  }

  std::optional<std::array<Readings, 2>> probe_twice() {
    const unsigned jobs = trials_.runs_alone(index_) ? 1 : trials_.jobs;
    std::array<Probe, 2> probes = run_probes(jobs);
    const auto is_green = [](const Probe& probe) { return probe.record.green(); };
    if (jobs > 1 && !std::ranges::all_of(probes, is_green) && !trials_.stopped()) {
      const std::array<Probe, 2> together = std::exchange(probes, run_probes(1));
      if (std::ranges::all_of(probes, is_green)) {
        trials_.progress.notice("two runs of the suite at once failed, so mutants run one at a time");
        trials_.jobs = 1;
        for (const Probe& probe : together)
          trials_.state_.note_unmutated(index_, probe.record, "under parallel load; run with -j1");
      }
    }
    std::array<Readings, 2> readings;
    for (std::size_t i = 0; i < probes.size(); ++i) {
      auto table = scan::read_probing_table(probes.at(i).record.table, slots_);
      if (!table || !is_green(probes.at(i))) {
        give_up("a probe run failed or removed the switch",
                probes.at(i).log.save(trials_.runner.project, "probe"));
        return std::nullopt;
      }
      readings.at(i) = std::move(*table);
    }
    const auto was_hit = [&](const scan::Insertion& insertion) {
      return readings[0][insertion.slot].hits + readings[1][insertion.slot].hits > 0;
    };
    if (std::ranges::none_of(insertions_, was_hit)) {
      give_up("the probes reached no mutant, as when a suite caches its result",
              probes[0].log.save(trials_.runner.project, "probe"));
      return std::nullopt;
    }
    for (const Probe& probe : probes) {
      trials_.state_.note_unmutated(index_, probe.record, "");
      profile_.duration = std::max(profile_.duration, probe.record.suite.duration);
      profile_.cpu = std::max(profile_.cpu, probe.record.suite.cpu);
    }
    whole_ = {probes[0].log.text(), profile_.duration, readings[0]};
    return readings;
  }

  /// A run that leaves tests out may leave their clean-up out too, so all that it touches must be thrown
  /// away.
  void look_for_shortcuts() {
    constexpr long fewest_mutants = 3;
    const SuiteState& state = trials_.state_.suites[index_];
    const auto is_waiting = [&](const scan::Insertion& insertion) { return trials_.state_.is_waiting(insertion.slot); };
    if (trials_.options.whole_suite || state.failed_unmutated || state.baseline->host_network ||
        std::ranges::count_if(insertions_, is_waiting) < fewest_mutants || !trials_.runner.workspace.can_seal()) {
      return;
    }
    profile_.parts = probe_parts(trials_, index_, whole_);
    profile_.may_stop_early =
        state.baseline->result.red_checks.empty() && !may_forgive_failures(suite_.command) && passes_sealed();
  }

  [[nodiscard]] bool passes_sealed() const {
    const MeasuredBaseline& baseline = *trials_.state_.suites[index_].baseline;
    TrialSetup setup = baseline.setup(suite_);
    setup.read_only_outside = true;
    CellLog log;
    const TrialRecord record =
        trials_.runner.with_table(scan::idle_table()).run(0, setup, baseline.limits, log, Steps::TestOnly);
    if (!record.green() && !record.cancelled()) {
      trials_.progress.notice(
          "the suite needs to write outside the project and $TMPDIR, so it is not stopped at its first "
          "failed check (log: " +
          log.save(trials_.runner.project, "sealed") + ")");
    }
    return record.green();
  }

  /// Only what both probes show spares a run.
  void enter(std::size_t cell, const scan::SlotReading& one, const scan::SlotReading& other) {
    CellState& state = trials_.state_.cells[cell];
    state.in_schemata = Switch{cell, hit_limit(std::max(one.hits, other.hits))};
    state.observation.reach = Reach::Reached;
    if (one.hits == 0 && other.hits == 0) {
      state.observation.reach = Reach::Never;
    } else if (one.hits > 0 && other.hits > 0 && one.differed + other.differed == 0) {
      state.observation.reach = Reach::NeverDiffered;
      state.observation.missing_input = trials_.plan.cells[cell].mutation->generated->missing_input;
    }
  }

  Trials& trials_;
  std::size_t index_;
  const Suite& suite_;
  std::size_t slots_;
  std::vector<scan::Insertion> insertions_;
  unsigned builds_ = 0;
  SuiteProfile profile_;
  WholeProbe whole_;
};

}  // namespace

void try_schemata(Trials& trials) {
  // The schemata stay in the tree until their suite's next warm-up, so no other suite may come between.
  if (trials.plan.suites.size() == 1) Schemata(trials, 0).run();
  trials.hunt = nullptr;
  trials.options.begin_phase("mutants");
}

}  // namespace reproof
