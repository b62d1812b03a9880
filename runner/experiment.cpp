#include "runner/experiment.hpp"

#include <algorithm>

#include "runner/controls.hpp"
#include "runner/ledger.hpp"
#include "runner/schedule.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::string outcome_of(const TrialRecord& record) {
  return record.cancelled() ? "stopped" : record.green() ? "green" : "red";
}

std::string list_some(std::vector<std::string> files) {
  constexpr std::size_t most = 3;
  if (files.size() > most) {
    const std::size_t more = files.size() - most;
    files.resize(most);
    files.push_back("and " + std::to_string(more) + " more");
  }
  return join(files, ", ");
}

class Experiment {
 public:
  Experiment(const Project& project, const Plan& plan, Workspace& workspace, const RunOptions& options,
             Progress& progress)
      : plan_(plan),
        options_(options),
        progress_(progress),
        runner_{project, workspace, options.deadline},
        ledger_(plan) {}

  Report run() {
    bool is_safe = attempt([&] {
      measure_baselines();
      try_selected_cells();
      try_missing_controls();
      gather_wire_evidence();
    });
    is_safe = is_safe && attempt([&] { runner_.workspace.finish(); });
    ledger_.assign_controls();

    Report report{.isolation = std::string(runner_.workspace.name()), .jobs = jobs_};
    const bool was_cut = withdraw_unsettled();
    const bool has_moved = void_if_tree_moved();
    report.cut = !is_safe             ? Cut::TreeUnsafe
                 : stop_signal() != 0 ? Cut::Signal
                 : has_moved          ? Cut::TreeMoved
                 : was_cut            ? Cut::Deadline
                                      : Cut::None;
    for (const SuiteState& suite : ledger_.suites) {
      if (suite.baseline) report.baselines.push_back(suite.baseline->result);
    }
    report.cells = ledger_.results();
    return report;
  }

 private:
  /// False if the tree turned out unsafe. What was graded until then is still reported.
  bool attempt(const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const Error& error) {
      if (error.code() != ExitCode::TreeUnsafe) throw;
      progress_.notice(error.what());
      return false;
    }
  }

  [[nodiscard]] bool stopped() const { return should_stop(options_.deadline); }

  void measure_baselines() {
    const auto runnable =
        std::ranges::count_if(plan_.cells, [](const Cell& c) { return c.selected && c.mutant() != nullptr; });
    if (runner_.workspace.isolates())
      jobs_ = static_cast<unsigned>(std::clamp<long>(runnable, 1, options_.jobs));
    progress_.expect(plan_.suites.size(), 1);
    for (std::size_t i = 0; i < plan_.suites.size() && !stopped(); ++i) {
      progress_.started(0, "baseline of " + plan_.suites[i].command);
      auto baseline = measure_baseline(runner_, plan_.suites[i], options_.repeat,
                                       [&](const std::string& message) { progress_.notice(message); });
      progress_.finished(0, !baseline ? "stopped" : baseline->result.failure.empty() ? "green" : "red");
      if (baseline) ledger_.note_baseline(i, std::move(*baseline));
    }
  }

  /// Two runs of a suite would share the host's ports, or a results file outside the project.
  [[nodiscard]] bool runs_alone(std::size_t suite) const {
    const fs::path& root = runner_.project.root;
    return jobs_ == 1 || ledger_.suites[suite].baseline->host_network ||
           !is_within(fs::weakly_canonical(root / plan_.suites[suite].junit), root);
  }

  [[nodiscard]] std::vector<std::size_t> waiting_cells(std::size_t suite) const {
    std::vector<std::size_t> cells = ledger_.suites[suite].cells;
    std::erase_if(cells,
                  [&](std::size_t cell) { return !plan_.cells[cell].selected || !ledger_.is_waiting(cell); });
    return cells;
  }

  void try_selected_cells() {
    std::vector<Task> together;
    std::vector<std::vector<std::size_t>> alone;
    for (std::size_t suite = 0; suite < plan_.suites.size(); ++suite) {
      std::vector<std::size_t> cells = waiting_cells(suite);
      if (cells.empty()) continue;
      if (runs_alone(suite)) {
        progress_.expect(cells.size(), 1);
        alone.push_back(std::move(cells));
      } else {
        std::ranges::copy(with_load_controls(suite, cells, jobs_, !plan_.suites[suite].build.empty()),
                          std::back_inserter(together));
      }
    }
    if (together.empty()) jobs_ = 1;
    try_together(together);
    for (const auto& cells : alone) try_alone(cells);
  }

  void try_together(const std::vector<Task>& tasks) {
    progress_.expect(tasks.size(), jobs_);
    run_in_parallel(tasks.size(), jobs_, [&](unsigned worker, std::size_t i) {
      if (tasks[i].cell) {
        try_cell(worker, *tasks[i].cell);
      } else {
        try_unmutated(worker, tasks[i].suite, "under parallel load; run with -j1");
      }
    });

    std::vector<std::size_t> doubted;
    for (const Task& task : tasks) {
      if (task.cell && load_may_have_decided(task)) doubted.push_back(*task.cell);
    }
    // A result that is in doubt must not stand if the run stops before its second try.
    for (const std::size_t cell : doubted) ledger_.cells[cell].observation.trials.clear();
    if (doubted.empty() || stopped()) return;
    progress_.notice("trying " + counted(doubted.size(), "cell") +
                     " again alone, since parallel load may have decided the result");
    progress_.expect(doubted.size(), 1);
    for (const std::size_t cell : doubted) try_cell(0, cell);
  }

  [[nodiscard]] bool load_may_have_decided(const Task& task) const {
    const SuiteState& suite = ledger_.suites[task.suite];
    const Grade grade = ledger_.grade_of(*task.cell);
    if (passed(grade) || grade.verdict == Verdict::NotRun) return false;
    const auto timed_out = [](const Trial& trial) {
      return trial.build.kind == Ending::Kind::TimedOut || trial.suite.kind == Ending::Kind::TimedOut;
    };
    return suite.failed_unmutated || suite.unmutated_runs == 0 || grade.reason == Reason::Timeout ||
           std::ranges::any_of(ledger_.cells[*task.cell].observation.trials, timed_out);
  }

  /// The cells are of one suite.
  void try_alone(const std::vector<std::size_t>& cells) {
    const std::size_t suite = plan_.cells[cells.front()].suite;
    for (const std::size_t cell : cells) {
      if (tainted_ && !try_unmutated(0, suite, "after a failed `afterRestore`") && !stopped()) {
        ledger_.cells[cell].observation.obstacle = {
            Reason::RestoreFailed, "the suite is red since an earlier cell's `afterRestore` failed"};
        continue;
      }
      tainted_ = false;
      try_cell(0, cell);
    }
    if (!tainted_ && runner_.workspace.carries_state(plan_.suites[suite])) {
      try_unmutated(0, suite, "once earlier runs have left their files");
    }
  }

  /// With `--only`, a cell that passed gets the controls that a whole run would have given it.
  void try_missing_controls() {
    if (options_.plan.only.empty()) return;
    for (std::size_t survivor = 0; survivor < plan_.cells.size(); ++survivor) {
      if (!plan_.cells[survivor].selected || !passed(ledger_.grade_of(survivor))) continue;
      for (const Evidence wanted : {Evidence::ControlLine, Evidence::ControlFile}) {
        for (const std::size_t control : ledger_.suites[plan_.cells[survivor].suite].cells) {
          if (!ledger_.is_waiting(control) ||
              evidence_from(plan_.cells[control], plan_.cells[survivor]) != wanted)
            continue;
          ledger_.assign_controls();
          if (ledger_.cells[survivor].observation.evidence >= wanted) break;
          try_alone({control});
        }
      }
    }
  }

  void gather_wire_evidence() {
    for (std::size_t cell = 0; cell < plan_.cells.size(); ++cell) {
      if (!plan_.cells[cell].selected || !passed(ledger_.grade_of(cell))) continue;
      ledger_.cells[cell].wire_changes = confirmed_wire_changes(cell);
    }
  }

  /// Samples both sides again for as long as a difference holds, so that a tally that merely varies drops
  /// out.
  std::vector<WireChange> confirmed_wire_changes(std::size_t cell) {
    const std::size_t suite = plan_.cells[cell].suite;
    const std::vector<WireSample>& unmutated = ledger_.suites[suite].baseline->wire;
    std::vector<WireSample> mutated{ledger_.cells[cell].wire};
    const unsigned jobs = runs_alone(suite) ? 1 : jobs_;
    for (;;) {
      std::vector<WireChange> changes = compare_wire(unmutated, mutated);
      const std::vector<Side> wanted = next_wire_samples(unmutated.size(), mutated.size(), jobs);
      if (changes.empty() || wanted.empty()) return changes;

      std::vector<std::optional<WireSample>> samples(wanted.size());
      run_in_parallel(wanted.size(), jobs, [&](unsigned worker, std::size_t i) {
        samples[i] = sample_wire(worker, cell, wanted[i]);
      });
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (!samples[i]) return {};
        if (wanted[i] == Side::Mutant) mutated.push_back(std::move(*samples[i]));
      }
    }
  }

  std::optional<WireSample> sample_wire(unsigned worker, std::size_t cell, Side side) {
    if (side == Side::Baseline) {
      const bool green = try_unmutated(worker, plan_.cells[cell].suite, "now and then");
      return green ? std::optional(WireSample()) : std::nullopt;
    }
    if (stopped()) return std::nullopt;
    CellLog log;
    progress_.started(worker, "wire tallies of " + plan_.cells[cell].mutation->name);
    TrialRecord record = run_mutant(worker, cell, log);
    progress_.finished(worker, outcome_of(record));
    // A mutant that passed once and fails now is flaky, and its grade must say so.
    if (!record.green() && !record.cancelled()) {
      const std::scoped_lock lock(late_trials_);
      ledger_.cells[cell].observation.trials.push_back(ledger_.read(cell, record));
    }
    return record.green() ? std::optional(std::move(record.wire)) : std::nullopt;
  }

  TrialRecord run_mutant(unsigned worker, std::size_t index, CellLog& log) const {
    const Cell& cell = plan_.cells[index];
    const MeasuredBaseline& baseline = *ledger_.suites[cell.suite].baseline;
    Scene scene = baseline.scene(plan_.suites[cell.suite]);
    scene.mutant = cell.mutant();
    scene.after_restore = cell.mutation->after_restore;
    return runner_.run(worker, scene, baseline.limits, log);
  }

  void try_cell(unsigned worker, std::size_t cell) {
    if (stopped()) return;
    const Mutation& mutation = *plan_.cells[cell].mutation;
    progress_.started(worker, mutation.name);
    CellState& state = ledger_.cells[cell];
    CellLog log;
    std::vector<Trial> trials;
    for (bool go_on = true; go_on && trials.size() < options_.repeat;) {
      TrialRecord record = run_mutant(worker, cell, log);
      trials.push_back(ledger_.read(cell, record));
      for (const std::string& check : trials.back().reading.red_checks) log.append("[red: " + check + "]\n");
      state.duration += record.build.duration + record.suite.duration;
      state.wire = std::move(record.wire);
      if (record.restore_failure) {
        state.observation.obstacle = {Reason::RestoreFailed, *record.restore_failure};
        tainted_ = true;
      }
      go_on = !record.cancelled() && record.build.success() && !record.restore_failure;
    }
    state.observation.trials = std::move(trials);
    state.log = log.save(runner_.project, mutation.id);
    const Grade grade = ledger_.grade_of(cell);
    // The verdict waits for the controls, so progress tells only what the suite did.
    progress_.finished(worker, passed(grade)                        ? "green"
                               : grade.verdict == Verdict::Killed   ? "red at its check"
                               : grade.verdict == Verdict::WrongRed ? "red elsewhere"
                               : grade.reason == Reason::None       ? "stopped"
                                                                    : std::string(name_of(grade.reason)));
  }

  /// True if it is green.
  bool try_unmutated(unsigned worker, std::size_t suite, const std::string& conditions) {
    if (stopped()) return false;
    progress_.started(worker, "no mutant");
    const MeasuredBaseline& baseline = *ledger_.suites[suite].baseline;
    CellLog log;
    const TrialRecord record = runner_.run(worker, baseline.scene(plan_.suites[suite]), baseline.limits, log);
    progress_.finished(worker, outcome_of(record));
    ledger_.note_unmutated(suite, record, conditions);
    if (!record.green() && !record.cancelled()) {
      progress_.notice("with no mutant, " + record.failure() + " " + conditions +
                       " (log: " + log.save(runner_.project, "unmutated-" + std::to_string(suite)) + ")");
    }
    return record.green();
  }

  /// A cell that passed is not UNGRADABLE while its control has not had its turn. True if any cell is left
  /// unrun.
  bool withdraw_unsettled() {
    if (!stopped()) return false;
    const auto is_unrun = [&](std::size_t cell) {
      const Grade grade = ledger_.grade_of(cell);
      return grade.verdict == Verdict::NotRun && grade.reason == Reason::None;
    };
    std::vector<std::size_t> unrun;
    for (std::size_t cell = 0; cell < plan_.cells.size(); ++cell) {
      if (is_unrun(cell)) unrun.push_back(cell);
    }
    bool any = false;
    for (std::size_t cell = 0; cell < plan_.cells.size(); ++cell) {
      const auto could_control = [&](std::size_t other) {
        return evidence_from(plan_.cells[other], plan_.cells[cell]) != Evidence::None;
      };
      if (ledger_.grade_of(cell).verdict == Verdict::Ungradable &&
          std::ranges::any_of(unrun, could_control)) {
        ledger_.cells[cell].observation.trials.back().suite.kind = Ending::Kind::Cancelled;
      }
      any = any || (plan_.cells[cell].selected && is_unrun(cell));
    }
    return any;
  }

  bool void_if_tree_moved() {
    const std::string moved = list_some(runner_.workspace.moved_files());
    if (moved.empty()) return false;
    progress_.notice("the project changed during the run (" + moved + "), so no verdict stands; run again");
    for (CellState& cell : ledger_.cells) cell.observation.tree_moved = moved;
    return true;
  }

  const Plan& plan_;
  const RunOptions& options_;
  Progress& progress_;
  TrialRunner runner_;
  Ledger ledger_;
  unsigned jobs_ = 1;
  /// An `afterRestore` failed, and no green run has shown since that the tree is sound.
  bool tainted_ = false;
  std::mutex late_trials_;
};

}  // namespace

Report run_experiment(const Project& project, const Plan& plan, Workspace& workspace,
                      const RunOptions& options, Progress& progress) {
  return Experiment(project, plan, workspace, options, progress).run();
}

}  // namespace reproof
