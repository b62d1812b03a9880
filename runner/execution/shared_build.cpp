#include "runner/execution/shared_build.hpp"

#include <algorithm>

#include "mutator/generate/switch_table.hpp"
#include "mutator/languages/languages.hpp"
#include "runner/execution/written_changes.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// Putting the switches in and taking them out is two builds.
constexpr std::size_t fewest_shared_cells = 4;
constexpr int most_shared_builds = 3;

/// A cell's slot is its index in the plan.
class SharedBuild final : public Executor {
 public:
  SharedBuild(const TrialRunner& runner, const RunState& state, std::size_t suite, Progress& progress)
      : runner_(runner),
        state_(state),
        plan_(state.plan),
        suite_(plan_.suites[suite]),
        baseline_(*state.suites[suite].baseline),
        progress_(progress) {}

  void place_switches(const std::vector<std::size_t>& cells, unsigned jobs) {
    for (const auto& [language, request, own] : changes_by_language(runner_.project, plan_, cells, jobs)) {
      if (language == nullptr) continue;
      try {
        std::ranges::move(language->switch_changes(request, own), std::back_inserter(insertions_));
      } catch (const Error&) {
        continue;  // Its cells get their own builds, which need no parser.
      }
    }
    drop_incomplete_cells(plan_, insertions_);
    for (scan::Insertion& insertion : insertions_) {
      insertion.includers = plan_.includers_of(plan_.cells[insertion.slot], *insertion.source);
      cells_.insert(insertion.slot);
    }
  }

  [[nodiscard]] bool is_worthwhile() const { return cells_.size() >= fewest_shared_cells; }

  /// The tool may refuse to only compile, as cargo does for `--doc`.
  bool can_compile() {
    CellLog log;
    return compiling_line_.empty() || warm_up(nullptr, "a build of the tests", log).green();
  }

  /// Builds again without the cells that the compiler objects to. True if the suite then passes as it did.
  bool build() {
    const std::size_t slots = plan_.cells.size();
    for (int builds = 0; builds < most_shared_builds && is_worthwhile(); ++builds) {
      const Mutant all = scan::instrument_all(insertions_, switch_table_path(runner_.project), slots);
      CellLog log;
      const TrialRecord built = warm_up(&all, "one build for " + counted(cells_.size(), "cell"), log);
      save_log(log, runner_.project, "shared-build");
      if (built.cancelled()) return false;
      if (!built.green()) {
        const std::set<std::size_t> blamed = scan::blame_build(insertions_, log.text());
        keep_only([&](std::size_t cell) { return !blamed.contains(cell); });
        continue;
      }
      // What code computed during the build is in the build's outputs, where no switch reaches it.
      const auto readings = scan::read_probing_table(built.table, slots);
      keep_only([&](std::size_t cell) { return readings && (*readings)[cell].hits == 0; });
      // Twice, since a suite may need its build between two runs.
      return !cells_.empty() && passes_with_switches_off() && passes_with_switches_off();
    }
    return false;
  }

  void take_switches_out() {
    CellLog log;
    const TrialRecord built = warm_up(nullptr, "a build without the switches", log);
    if (built.green() || built.cancelled()) return;
    throw Error("with no mutant, " + built.failure() +
                " (log: " + save_log(log, runner_.project, "shared-build") + ")");
  }

  [[nodiscard]] bool takes(std::size_t cell) const override { return cells_.contains(cell); }

  TrialRecord run_unmutated(unsigned worker, std::size_t, CellLog& log) override {
    return runner_.with_table(scan::idle_table())
        .run(worker, setup_after(baseline_, suite_), baseline_.limits, log, steps());
  }

  TrialRecord run_mutant(unsigned worker, std::size_t cell, CellLog& log,
                         const FollowUp& follow_up) override {
    TrialSetup setup = setup_after(baseline_, suite_);
    setup.switched_on = true;
    const auto is_kill = [&](const TrialRecord& record) {
      const auto reading = scan::read_mutant_table(record.table);
      return reading && reading->hits > 0 && state_.is_kill(cell, state_.read(cell, record));
    };
    const FollowUp confirm = [&](const TrialRecord& first, const RunTests& run_again) {
      if (follow_up && is_kill(first)) follow_up(first, run_again);
    };
    TrialRecord record = runner_.with_table(scan::mutant_table(cell, scan::no_hit_limit))
                             .run(worker, setup, baseline_.limits, log, steps(), {.follow_up = confirm});
    if (!record.cancelled() && !is_kill(record)) record.passed_on = "it was not killed in the shared build";
    return record;
  }

  bool has_leftovers() override { return runner_.workspace.has_leftovers(); }
  std::string keep_log(const CellLog& log, const std::string& name) override {
    return save_log(log, runner_.project, name);
  }

 private:
  void keep_only(const std::function<bool(std::size_t)>& is_kept) {
    std::erase_if(insertions_, [&](const scan::Insertion& insertion) { return !is_kept(insertion.slot); });
    cells_.clear();
    for (const scan::Insertion& insertion : insertions_) cells_.insert(insertion.slot);
  }

  /// Where a trial's files stay, the build may be what clears them.
  [[nodiscard]] Steps steps() const {
    return runner_.workspace.abilities().discards_writes ? Steps::TestOnly : Steps::BuildAndTest;
  }

  /// `go test` and `cargo test` compile more than a `build` may, and often stand without one.
  TrialRecord warm_up(const Mutant* mutant, const std::string& step, CellLog& log) {
    TrialSetup setup = setup_after(baseline_, suite_);
    setup.mutant = mutant;
    setup.warm_up = true;
    progress_.expect(1, 1);
    return run_as_step(progress_, 0, step, [&] {
      return runner_.with_table(scan::probing_table(plan_.cells.size()))
          .run(0, setup, baseline_limits(suite_.limits), log,
               compiling_line_.empty() ? Steps::BuildOnly : Steps::BuildAndTest, {.line = compiling_line_});
    });
  }

  bool passes_with_switches_off() {
    CellLog log;
    progress_.expect(1, 1);
    const TrialRecord record =
        run_as_step(progress_, 0, "every switch off", [&] { return run_unmutated(0, 0, log); });
    const CheckSummary checks = read_run(*baseline_.transcript, *record.transcript, "", "");
    if (record.green() && checks.red_checks.empty() && scan::was_loaded(record.table)) return true;
    if (!record.cancelled()) {
      progress_.notice("with all cells in one build, " +
                       (record.green() ? "the suite does not run as it did" : record.failure()) +
                       ", so each gets its own (log: " + save_log(log, runner_.project, "shared-build") +
                       ")");
    }
    return false;
  }

  const TrialRunner& runner_;
  const RunState& state_;
  const Plan& plan_;
  const Suite& suite_;
  const MeasuredBaseline& baseline_;
  Progress& progress_;
  std::string compiling_line_ = scan::compiling_line(suite_.command);
  std::vector<scan::Insertion> insertions_;
  /// Those that have insertions.
  std::set<std::size_t> cells_;
};

}  // namespace

void try_in_shared_build(const TrialRunner& runner, RunState& state, std::size_t suite,
                         const RunOptions& options, Progress& progress,
                         const std::function<void(Executor&)>& try_cells) {
  const Plan& plan = state.plan;
  const Suite& own = plan.suites[suite];
  const std::optional<MeasuredBaseline>& baseline = state.suites[suite].baseline;
  const bool can_build = !own.build.empty() || !scan::compiling_line(own.command).empty();
  if (options.whole_suite || own.killed_by != KilledBy::NamedCheck || !can_build || own.explore ||
      own.is_confined || !baseline || !baseline->result.failure.empty() || should_stop(runner.deadline))
    return;
  std::vector<std::size_t> cells = state.suites[suite].cells;
  std::erase_if(cells, [&](std::size_t index) {
    const Cell& cell = plan.cells[index];
    return !cell.selected || !state.is_waiting(index) || cell.is_abridged ||
           cell.mutation->expect != "KILLED" || !cell.mutation->after_restore.empty();
  });
  if (cells.size() < fewest_shared_cells) return;
  SharedBuild shared(runner, state, suite, progress);
  shared.place_switches(cells, options.jobs);
  if (!shared.is_worthwhile() || !shared.can_compile()) return;
  if (shared.build()) try_cells(shared);

  for (std::size_t cell = 0; cell < plan.cells.size(); ++cell) {
    const Verdict verdict = state.grade_of(cell).verdict;
    if (plan.cells[cell].selected && verdict != Verdict::Killed && plan.cells[cell].mutant() != nullptr)
      return shared.take_switches_out();
  }
}

}  // namespace reproof
