#include "runner/execution/switched_build.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "mutator/generate/switch_table.hpp"
#include "mutator/languages/languages.hpp"
#include "runner/execution/baseline.hpp"
#include "runner/schedule/group_probes.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Readings = std::vector<scan::SlotReading>;

/// A cell's slot is its index in the plan.
class SwitchedBuild {
 public:
  SwitchedBuild(const TrialRunner& runner, RunState& state, const RunOptions& options, Progress& progress)
      : runner_(runner),
        state_(state),
        options_(options),
        progress_(progress),
        suite_(state.plan.suites.front()),
        slots_(state.cells.size()),
        hit_limits_(slots_) {
    for (const std::size_t cell : state.suites.front().cells) {
      const Mutation& mutation = *state.plan.cells[cell].mutation;
      if (mutation.activation == Activation::Switch && !mutation.ignored)
        insertions_.push_back(scan::language_of(*mutation.expression).switch_for(*mutation.expression, cell));
    }
  }

  std::unique_ptr<Executor> prepare() {
    if (suite_.build.empty() || insertions_.empty()) return nullptr;
    observe_builds(runner_, suite_, progress_);
    if (!build()) return nullptr;
    options_.begin_phase("probe");
    if (!measure_baseline()) return nullptr;
    const auto probes = probe_twice();
    if (!probes) return nullptr;
    for (const scan::Insertion& insertion : insertions_)
      enter(insertion.slot, (*probes)[0][insertion.slot], (*probes)[1][insertion.slot]);
    look_for_shortcuts();
    return std::make_unique<SwitchExecutor>(runner_, state_, std::move(profile_), std::move(hit_limits_));
  }

 private:
  void give_up(const std::string& why, const std::string& log) const {
    if (!should_stop(runner_.deadline))
      progress_.notice(why + ", so each mutant gets its own build (log: " + log + ")");
  }

  void drop(const std::set<std::size_t>& slots) {
    std::erase_if(insertions_,
                  [&](const scan::Insertion& insertion) { return slots.contains(insertion.slot); });
  }

  /// Builds again without the mutants that the compiler objects to, until the rest build.
  bool build() {
    const StepTimes limits = baseline_limits(suite_.limits);
    while (!insertions_.empty() && !should_stop(runner_.deadline)) {
      const Mutant all = scan::instrument_all(insertions_, switch_table_path(runner_.project), slots_);
      const TrialSetup setup{.suite = suite_,
                             .mutant = &all,
                             .warm_up = true,
                             .host_network = suite_.network == Network::Host,
                             .rebuild_timeout = limits.build};
      CellLog log;
      progress_.expect(1, 1);
      const TrialRecord record =
          run_as_step(progress_, 0, "one build with " + counted(insertions_.size(), "mutant"), [&] {
            return runner_.with_table(scan::probing_table(slots_))
                .run(0, setup, limits, log, Steps::BuildOnly);
          });
      const std::string saved = save_log(log, runner_.project, "schemata-" + std::to_string(++builds_));
      if (record.green()) return drop_those_that_ran(record, saved);

      drop(scan::blame_build(insertions_, log.text()));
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
    std::erase_if(insertions_,
                  [&](const scan::Insertion& insertion) { return (*readings)[insertion.slot].hits > 0; });
    return !insertions_.empty();
  }

  bool measure_baseline() {
    progress_.expect(1, 1);
    auto baseline = reproof::measure_baseline(runner_.with_table(scan::idle_table()), suite_, options_.repeat,
                                              progress_, BuildState::Built);
    const bool green = baseline && baseline->result.failure.empty();
    if (baseline && !green) give_up("the suite is red with every switch off", baseline->result.log);
    if (!green) return false;
    baseline->is_switched = true;
    state_.note_baseline(0, std::move(*baseline));
    return true;
  }

  struct Probe {
    TrialRecord record;
    CellLog log;
  };

  [[nodiscard]] std::array<Probe, 2> run_probes(unsigned jobs) const {
    const TrialSetup setup = setup_after(*state_.suites.front().baseline, suite_);
    const TrialRunner runner = runner_.with_table(scan::probing_table(slots_));
    std::array<Probe, 2> probes;
    progress_.expect(probes.size(), jobs);
    run_in_parallel(probes.size(), jobs, [&](unsigned worker, std::size_t i) {
      Probe& probe = probes.at(i);
      // Recording is slower than running, so the cells' limit does not apply.
      probe.record = run_as_step(progress_, worker, "probe", [&] {
        return runner.run(worker, setup, baseline_limits(suite_.limits), probe.log, Steps::TestOnly);
      });
    });
    return probes;
  }

  std::optional<std::array<Readings, 2>> probe_twice() {
    const unsigned jobs = state_.jobs_for(0);
    std::array<Probe, 2> probes = run_probes(jobs);
    const auto is_green = [](const Probe& probe) { return probe.record.green(); };
    if (jobs > 1 && !std::ranges::all_of(probes, is_green) && !should_stop(runner_.deadline)) {
      const std::array<Probe, 2> together = std::exchange(probes, run_probes(1));
      if (std::ranges::all_of(probes, is_green)) {
        progress_.notice("two runs of the suite at once failed, so mutants run one at a time");
        state_.jobs = 1;
        for (const Probe& probe : together)
          state_.note_unmutated(0, probe.record, "under parallel load; run with -j1");
      }
    }
    std::array<Readings, 2> readings;
    for (std::size_t i = 0; i < probes.size(); ++i) {
      auto table = scan::read_probing_table(probes.at(i).record.table, slots_);
      if (!table || !is_green(probes.at(i))) {
        give_up("a probe run failed or removed the switch",
                save_log(probes.at(i).log, runner_.project, "probe"));
        return std::nullopt;
      }
      readings.at(i) = std::move(*table);
    }
    const auto was_hit = [&](const scan::Insertion& insertion) {
      return readings[0][insertion.slot].hits + readings[1][insertion.slot].hits > 0;
    };
    if (std::ranges::none_of(insertions_, was_hit)) {
      give_up("the probes reached no mutant, as when a suite caches its result",
              save_log(probes[0].log, runner_.project, "probe"));
      return std::nullopt;
    }
    for (const Probe& probe : probes) {
      state_.note_unmutated(0, probe.record, "");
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
    const SuiteState& state = state_.suites.front();
    const auto is_waiting = [&](const scan::Insertion& insertion) {
      return state_.is_waiting(insertion.slot);
    };
    if (options_.whole_suite || state.failed_unmutated || state.baseline->host_network ||
        std::ranges::count_if(insertions_, is_waiting) < fewest_mutants ||
        !runner_.workspace.abilities().has_closed_outside) {
      return;
    }
    const ProbeLine probe_line = [&](unsigned worker, const TestRun& how) {
      CellLog log;
      return runner_.with_table(scan::probing_table(slots_))
          .run(worker, setup_after(*state.baseline, suite_), state.baseline->limits, log, Steps::TestOnly,
               how);
    };
    profile_.groups = probe_groups(suite_.command, whole_, probe_line, state_.jobs_for(0), progress_);
    profile_.may_stop_early =
        state.baseline->result.red_checks.empty() && !may_forgive_failures(suite_.command);
  }

  /// Only what both probes show spares a run.
  void enter(std::size_t cell, const scan::SlotReading& one, const scan::SlotReading& other) {
    CellState& state = state_.cells[cell];
    state.is_switched = true;
    hit_limits_[cell] = hit_limit(std::max(one.hits, other.hits));
    state.observation.reach = Reach::Reached;
    if (one.hits == 0 && other.hits == 0) {
      state.observation.reach = Reach::Never;
    } else if (one.hits > 0 && other.hits > 0 && one.differed + other.differed == 0) {
      state.observation.reach = Reach::NeverDiffered;
      state.observation.missing_input = state_.plan.cells[cell].mutation->expression->missing_input;
    }
  }

  const TrialRunner& runner_;
  RunState& state_;
  const RunOptions& options_;
  Progress& progress_;
  const Suite& suite_;
  std::size_t slots_;
  std::vector<std::uint64_t> hit_limits_;
  std::vector<scan::Insertion> insertions_;
  unsigned builds_ = 0;
  SuiteProfile profile_;
  WholeProbe whole_;
};

}  // namespace

std::unique_ptr<Executor> build_switched(const TrialRunner& runner, RunState& state,
                                         const RunOptions& options, Progress& progress) {
  // The switches stay in the tree until their suite's next warm-up, so no other suite may come between.
  return state.suites.size() == 1 ? SwitchedBuild(runner, state, options, progress).prepare() : nullptr;
}

}  // namespace reproof
