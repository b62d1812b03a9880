#include "runner/execution/switched_build.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "checks/plugins/warm_frameworks.hpp"
#include "mutator/generate/switch_table.hpp"
#include "mutator/languages/languages.hpp"
#include "runner/execution/baseline.hpp"
#include "runner/execution/stale_programs.hpp"
#include "runner/execution/warm_switches.hpp"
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

  Executors prepare() {
    if ((suite_.build.empty() && suite_.has_compiled_target) || insertions_.empty()) return {};
    observe_builds(runner_, suite_, progress_);
    if (!build()) return {};
    options_.begin_phase("probe");
    if (!measure_baseline()) return {};
    probe_warm();
    if ((!warm_ && !probe_twice()) || !check_misses()) return {};
    enter_readings();
    state_.killers = options_.killers;
    if (options_.killers != nullptr && options_.killers->tries_every_test)
      split_into_tests(*options_.killers);
    const auto is_waiting = [&](const scan::Insertion& insertion) {
      return state_.is_waiting(insertion.slot);
    };
    if (!warm_ && may_take_shortcuts(is_waiting)) look_for_shortcuts();
    // Before a deadline, the quick verdicts matter more.
    if (!warm_ && !runner_.deadline) put_last_hangs_first(state_, 0);
    Executors executors;
    if (warm_) executors.push_back(std::move(warm_));
    executors.push_back(std::make_unique<SwitchExecutor>(runner_, state_, std::move(profile_),
                                                         std::move(hit_limits_), usual_signals_));
    return executors;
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
    // It is a probe too, since a suite that caches results may run some tests only this once.
    TrialRunner runner = runner_.with_table(scan::probing_table(slots_));
    std::string table;
    runner.on_table = [&](const std::string& left) {
      table = left;
      take_readings(table);
    };
    auto baseline = reproof::measure_baseline(runner, suite_, options_.repeat, progress_, BuildState::Built);
    if (!baseline) return false;
    if (!baseline->result.failure.empty()) {
      give_up("the suite is red with every switch off", baseline->result.log);
      // A program that could not open the switch has failed for that alone.
      if (scan::was_loaded(table)) state_.note_text_checks(0, baseline->result.red_checks);
      return false;
    }
    baseline->is_switched = true;
    state_.note_baseline(0, std::move(*baseline));
    return true;
  }

  /// False if the table was removed.
  bool take_readings(const std::string& table) {
    auto readings = scan::read_probing_table(table, slots_);
    if (readings) readings_.push_back(std::move(*readings));
    usual_signals_ |= scan::signals_in(table);
    return readings.has_value();
  }

  [[nodiscard]] std::size_t runs_that_reached(std::size_t slot) const {
    return static_cast<std::size_t>(
        std::ranges::count_if(readings_, [&](const Readings& run) { return run[slot].hits > 0; }));
  }

  /// Two probes in warm processes stand for those of `probe_twice`.
  void probe_warm() {
    const auto has_differed = [&](const scan::Insertion& insertion) {
      return !readings_.empty() && readings_.front()[insertion.slot].differed > 0;
    };
    if (!may_take_shortcuts(has_differed) || !can_keep_warm(runner_, state_, 0)) return;
    const MeasuredBaseline& baseline = *state_.suites.front().baseline;
    warm_ = make_warm_switch_executor(runner_, state_);
    if (options_.killers != nullptr && options_.killers->needs_command_order &&
        warm_->framework() == whole_command)
      return warm_.reset();
    const std::string obstacle = warm_->probe(2, progress_, [&](const WarmProbe& probe) {
      Readings& readings = readings_.emplace_back(slots_);
      for (std::size_t slot = 0; slot < slots_; ++slot) {
        readings[slot] = {std::ranges::binary_search(probe.reached, slot) ? 1U : 0U,
                          std::ranges::binary_search(probe.differed, slot) ? 1U : 0U};
      }
      state_.note_unmutated(0, {.transcript = baseline.transcript}, "");
    });
    if (!obstacle.empty()) {
      if (!should_stop(runner_.deadline))
        progress_.notice(warm_->framework() + " cannot be kept warm: " + obstacle);
      return warm_.reset();
    }
    profile_.duration = profile_.cpu = baseline.result.duration;
    // A process that forks then passes through the suite once.
    std::ranges::sort(state_.suites.front().cells, {},
                      [&](std::size_t cell) { return std::pair(warm_->start_of(cell), cell); });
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

  bool probe_twice() {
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
    for (const Probe& probe : probes) {
      if (is_green(probe) && take_readings(probe.record.table)) continue;
      give_up("a probe run failed or removed the switch", save_log(probe.log, runner_.project, "probe"));
      return false;
    }
    if (!scan::was_loaded(probes[0].record.table) && !scan::was_loaded(probes[1].record.table)) {
      give_up("no program that the probes ran holds a switch, as when a suite caches its result",
              save_log(probes[0].log, runner_.project, "probe"));
      return false;
    }
    for (const Probe& probe : probes) {
      state_.note_unmutated(0, probe.record, "");
      profile_.duration = std::max(profile_.duration, probe.record.suite.duration);
      profile_.cpu = std::max(profile_.cpu, probe.record.suite.cpu);
    }
    whole_ = {probes[0].log.text(), profile_.duration, readings_.back()};
    return true;
  }

  /// Leaves to rebuilds what no probe reached in a file of which a program holds a stale copy.
  bool check_misses() {
    std::vector<scan::Insertion> missed;
    std::ranges::copy_if(insertions_, std::back_inserter(missed), [&](const scan::Insertion& insertion) {
      return runs_that_reached(insertion.slot) == 0 &&
             scan::language_of(insertion.source->file)->marks_programs();
    });
    if (missed.empty()) return true;
    if (warm_) warm_->release(0);
    std::optional<ProgramCheck> programs;
    const FollowUp check = [&](const TrialRecord&, const RunTests& run_tests) {
      programs = check_programs(state_.plan, suite_, missed, run_tests);
    };
    CellLog log;
    progress_.expect(1, 1);
    run_as_step(progress_, 0, "check of the programs that run", [&] {
      return runner_.with_table(scan::probing_table(slots_))
          .run(0, setup_after(*state_.suites.front().baseline, suite_), baseline_limits(suite_.limits), log,
               Steps::TestOnly, {.line = ":", .follow_up = check});
    });
    if (!programs) {
      give_up("a probe run did not end", save_log(log, runner_.project, "probe"));
      return false;
    }
    if (!programs->stale.empty()) progress_.notice(programs->describe());
    std::erase_if(insertions_, [&](const scan::Insertion& insertion) {
      return runs_that_reached(insertion.slot) == 0 && programs->stale.contains(insertion.source->file);
    });
    return true;
  }

  /// A run that leaves tests out may leave their clean-up out too, so all that it touches must be thrown
  /// away.
  [[nodiscard]] bool may_leave_tests_out() const {
    const SuiteState& state = state_.suites.front();
    return !state.failed_unmutated && !state.baseline->host_network &&
           runner_.workspace.abilities().has_closed_outside;
  }

  [[nodiscard]] bool may_take_shortcuts(const std::function<bool(const scan::Insertion&)>& will_run) const {
    constexpr long fewest_mutants = 3;
    return !options_.whole_suite && may_leave_tests_out() &&
           std::ranges::count_if(insertions_, will_run) >= fewest_mutants;
  }

  [[nodiscard]] TrialRecord probe_with(unsigned worker, const TestRun& how) const {
    const MeasuredBaseline& baseline = *state_.suites.front().baseline;
    CellLog log;
    return runner_.with_table(scan::probing_table(slots_))
        .run(worker, setup_after(baseline, suite_), baseline.limits, log, Steps::TestOnly, how);
  }

  void split_into_tests(KillerLog& log) {
    if (!may_leave_tests_out()) return;
    profile_.groups = probe_groups(suite_.command, whole_, std::bind_front(&SwitchedBuild::probe_with, this),
                                   state_.jobs_for(0), progress_, Grouping::EachTest);
    for (const TestGroup& group : profile_.groups) log.tests.push_back(group.name());
  }

  void look_for_shortcuts() {
    const SuiteState& state = state_.suites.front();
    const ProbeLine probe_line = std::bind_front(&SwitchedBuild::probe_with, this);
    const fs::path shared = runner_.workspace.shared_folder();
    if (const auto recorder =
            shared.empty() ? std::nullopt : ProgramRecorder::of(suite_.command, shared / "programs")) {
      profile_.programs = {*recorder, slots_, probe_line, state_.jobs_for(0), progress_, profile_.groups};
      return;
    }
    profile_.groups = probe_groups(suite_.command, whole_, probe_line, state_.jobs_for(0), progress_);
    profile_.may_stop_early = state.baseline->result.red_checks.empty() && fails_with_any_check(probe_line);
  }

  /// A script may forgive or retry one failed check and not another. CTest and the project's own programs do
  /// not.
  [[nodiscard]] bool fails_with_any_check(const ProbeLine& probe_line) const {
    const auto command = parse_plain_command(suite_.command);
    if (!command || may_forgive_failures(suite_.command)) return false;
    const std::string& program = command->words.front();
    if (fs::path(program).filename() == "ctest") return true;
    if (program.starts_with("/bin/") || program.starts_with("/usr/")) return false;
    return probe_line(0, {.line = if_compiled(*command, "[ ! -L " + shell_quote(program) + " ]")}).green();
  }

  /// Only what all probes show spares a run, and only in a file on which they agree.
  void enter_readings() {
    std::set<const Source*> unsteady;
    for (const scan::Insertion& insertion : insertions_) {
      if (runs_that_reached(insertion.slot) % readings_.size() != 0) unsteady.insert(insertion.source.get());
    }
    for (const scan::Insertion& insertion : insertions_) {
      const std::size_t cell = insertion.slot;
      scan::SlotReading most;
      for (const Readings& run : readings_)
        most = {std::max(most.hits, run[cell].hits), std::max(most.differed, run[cell].differed)};
      hit_limits_[cell] = hit_limit(most.hits);
      CellState& state = state_.cells[cell];
      state.is_switched = true;
      const bool is_steady = !unsteady.contains(insertion.source.get());
      if (most.hits == 0) {
        state.observation.reach = is_steady ? Reach::Never : Reach::NotYetSeen;
      } else if (most.differed == 0 && is_steady) {
        state.observation.reach = Reach::NeverDiffered;
        state.observation.missing_input = state_.plan.cells[cell].mutation->expression->missing_input;
      } else {
        state.observation.reach = Reach::Reached;
      }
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
  /// Of each run with no mutant.
  std::vector<Readings> readings_;
  std::uint64_t usual_signals_ = 0;
  SuiteProfile profile_;
  WholeProbe whole_;
  std::unique_ptr<WarmExecutor> warm_;
};

}  // namespace

Executors build_switched(const TrialRunner& runner, RunState& state, const RunOptions& options,
                         Progress& progress) {
  // The switches stay in the tree until their suite's next warm-up, so no other suite may come between.
  return state.suites.size() == 1 ? SwitchedBuild(runner, state, options, progress).prepare() : Executors();
}

}  // namespace reproof
