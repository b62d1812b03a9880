#include "runner/experiment.hpp"

#include <algorithm>

#include "runner/execution/baseline.hpp"
#include "runner/execution/reach_probe.hpp"
#include "runner/execution/shared_build.hpp"
#include "runner/execution/switched_build.hpp"
#include "runner/execution/text_control.hpp"
#include "runner/execution/warm_edits.hpp"
#include "runner/old_suite.hpp"
#include "runner/resume/results_store.hpp"
#include "runner/schedule/scheduler.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::string list_some(std::vector<std::string> files) {
  constexpr std::size_t most = 3;
  if (files.size() > most) {
    const std::size_t more = files.size() - most;
    files.resize(most);
    files.push_back("and " + std::to_string(more) + " more");
  }
  return join(files, ", ");
}

class SystemClock final : public RunClock {
 public:
  explicit SystemClock(StopTime deadline) : deadline_(deadline) {}

  [[nodiscard]] Moment now() const override { return Moment::clock::now(); }
  [[nodiscard]] std::optional<Moment::duration> time_left() const override {
    return deadline_ ? std::optional(*deadline_ - WallClock::now()) : std::nullopt;
  }
  [[nodiscard]] bool was_signalled() const override { return stop_signal() != 0; }

 private:
  StopTime deadline_;
};

class Experiment {
 public:
  Experiment(const Project& project, const Plan& plan, Workspace& workspace, const RunOptions& options,
             Progress& progress)
      : options_(options),
        progress_(progress),
        clock_(options.deadline),
        runner_{project, workspace, options.deadline},
        state_(plan, std::min(options.jobs, workspace.abilities().workers)),
        store_(project, plan, workspace, options, std::bind_front(&Progress::notice, &progress)),
        resume_log_(state_, store_, options.resume, clock_, progress) {}

  Report run() {
    const bool is_safe = attempt([&] { make_trials(); }) && attempt([&] { runner_.workspace.finish(); });
    state_.assign_controls();
    Report report{.isolation = std::string(runner_.workspace.name()), .jobs = state_.most_jobs_used};
    const bool was_cut = (clock_.stopped() && state_.withdraw_unsettled()) || state_.control_was_cut;
    const bool has_moved = void_if_tree_moved();
    report.cut = !is_safe             ? EarlyEnd::TreeUnsafe
                 : stop_signal() != 0 ? EarlyEnd::Signal
                 : has_moved          ? EarlyEnd::TreeMoved
                 : was_cut            ? EarlyEnd::Deadline
                                      : EarlyEnd::None;
    if (report.cut == EarlyEnd::Deadline) resume_log_.note_deadline();
    for (const SuiteState& suite : state_.suites) {
      if (suite.baseline) report.baselines.push_back(suite.baseline->result);
    }
    report.cells = state_.results();
    return report;
  }

 private:
  void make_trials() {
    put_in_old_suite(runner_, state_.plan, progress_);
    Executors switched = build_switched(runner_, state_, options_, progress_);
    options_.begin_phase("mutants");
    for (auto& executor : switched) use_up(std::move(executor));
    measure_baselines();
    for (std::size_t suite = 0; suite < state_.suites.size(); ++suite) {
      use_up(keep_warm_for_edits(runner_, state_, suite, options_, progress_));
      try_in_shared_build(runner_, state_, suite, options_, progress_,
                          [&](Executor& shared) { scheduler_for(shared).try_selected_cells(); });
    }
    RebuildExecutor rebuilt(runner_, state_);
    Scheduler scheduler = scheduler_for(rebuilt);
    scheduler.try_selected_cells();
    if (!options_.plan.only.empty()) scheduler.try_missing_controls();
    scheduler.gather_wire_evidence();
    run_text_control(runner_, state_, progress_);
    if (options_.probe) probe_reach(runner_, state_, options_.jobs, progress_);
  }

  /// It ends here, since it may hold the workers.
  void use_up(std::unique_ptr<Executor> executor) {
    if (executor) scheduler_for(*executor).try_selected_cells();
  }

  Scheduler scheduler_for(Executor& executor) {
    return {state_, executor, resume_log_, clock_, progress_, options_.repeat};
  }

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

  /// A suite whose cells were all graded on schemata is not built again.
  void measure_baselines() {
    std::vector<std::size_t> wanted;
    for (std::size_t i = 0; i < state_.plan.suites.size(); ++i) {
      const SuiteState& suite = state_.suites[i];
      const auto is_waiting = [&](std::size_t cell) { return state_.is_waiting(cell); };
      if (!suite.baseline || std::ranges::any_of(suite.cells, is_waiting)) wanted.push_back(i);
    }
    progress_.expect(wanted.size(), 1);
    for (const std::size_t suite : wanted) {
      if (clock_.stopped()) return;
      if (auto baseline = measure_baseline(runner_, state_.plan.suites[suite], options_.repeat, progress_))
        state_.note_baseline(suite, std::move(*baseline));
    }
  }

  bool void_if_tree_moved() {
    const std::string moved = list_some(runner_.workspace.moved_files());
    if (moved.empty()) return false;
    store_.discard();
    progress_.notice("the project changed during the run (" + moved + "), so no verdict stands; run again");
    for (CellState& cell : state_.cells) cell.observation.tree_moved = moved;
    return true;
  }

  const RunOptions& options_;
  Progress& progress_;
  SystemClock clock_;
  TrialRunner runner_;
  RunState state_;
  ResultsStore store_;
  ResumeLog resume_log_;
};

}  // namespace

Report run_experiment(const Project& project, const Plan& plan, Workspace& workspace,
                      const RunOptions& options, Progress& progress) {
  return Experiment(project, plan, workspace, options, progress).run();
}

}  // namespace reproof
