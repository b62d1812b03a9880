#include "runner/experiment.hpp"

#include <algorithm>

#include "runner/old_suite.hpp"
#include "runner/plan/controls.hpp"
#include "runner/execution/reach_probe.hpp"
#include "runner/execution/switched_build.hpp"
#include "runner/schedule/wire_sampling.hpp"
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

class Experiment {
 public:
  Experiment(const Project& project, const Plan& plan, Workspace& workspace, const RunOptions& options,
             Progress& progress)
      : trials_(project, plan, workspace, options, progress) {}

  Report run() {
    bool is_safe = attempt([&] {
      put_in_old_suite(trials_);
      if (trials_.options.strategy == Strategy::Schemata) try_schemata(trials_);
      measure_baselines();
      trials_.try_selected_cells();
      try_missing_controls();
      gather_wire_evidence(trials_);
      if (trials_.options.probe) probe_reach(trials_);
    });
    is_safe = is_safe && attempt([&] { trials_.runner.workspace.finish(); });
    trials_.state_.assign_controls();

    Report report{.isolation = std::string(trials_.runner.workspace.name()), .jobs = trials_.most_jobs_used};
    const bool was_cut = withdraw_unsettled() || trials_.control_was_cut;
    const bool has_moved = void_if_tree_moved();
    report.cut = !is_safe             ? EarlyEnd::TreeUnsafe
                 : stop_signal() != 0 ? EarlyEnd::Signal
                 : has_moved          ? EarlyEnd::TreeMoved
                 : was_cut            ? EarlyEnd::Deadline
                                      : EarlyEnd::None;
    if (report.cut == EarlyEnd::Deadline) trials_.resume_log.note_deadline();
    for (const SuiteState& suite : trials_.state_.suites) {
      if (suite.baseline) report.baselines.push_back(suite.baseline->result);
    }
    report.cells = trials_.state_.results();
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
      trials_.progress.notice(error.what());
      return false;
    }
  }

  /// A suite whose cells were all graded on schemata is not built again.
  void measure_baselines() {
    std::vector<std::size_t> wanted;
    for (std::size_t i = 0; i < trials_.plan.suites.size(); ++i) {
      const SuiteState& suite = trials_.state_.suites[i];
      const auto is_waiting = [&](std::size_t cell) { return trials_.state_.is_waiting(cell); };
      if (!suite.baseline || std::ranges::any_of(suite.cells, is_waiting)) wanted.push_back(i);
    }
    trials_.progress.expect(wanted.size(), 1);
    for (const std::size_t suite : wanted) {
      if (!trials_.stopped()) trials_.measure_baseline(suite);
    }
  }

  /// With `--only`, a cell that passed gets the controls that a whole run would have given it.
  void try_missing_controls() {
    if (trials_.options.plan.only.empty()) return;
    for (std::size_t survivor = 0; survivor < trials_.plan.cells.size(); ++survivor) {
      if (!trials_.plan.cells[survivor].selected || !passed(trials_.state_.grade_of(survivor))) continue;
      for (const Evidence wanted : {Evidence::ControlLine, Evidence::ControlFile}) {
        for (const std::size_t control : trials_.state_.suites[trials_.plan.cells[survivor].suite].cells) {
          if (!trials_.state_.is_waiting(control) ||
              evidence_from(trials_.plan.cells[control], trials_.plan.cells[survivor]) != wanted)
            continue;
          trials_.state_.assign_controls();
          if (trials_.state_.cells[survivor].observation.evidence >= wanted) break;
          trials_.try_alone({control});
        }
      }
    }
  }

  /// A cell that passed is not UNGRADABLE while its control or probe has not had its turn. True if any cell
  /// is left unrun.
  bool withdraw_unsettled() {
    if (!trials_.stopped()) return false;
    const auto is_unrun = [&](std::size_t cell) {
      const Grade grade = trials_.state_.grade_of(cell);
      return grade.verdict == Verdict::NotRun && grade.reason == Reason::None;
    };
    std::vector<std::size_t> unrun;
    for (std::size_t cell = 0; cell < trials_.plan.cells.size(); ++cell) {
      if (is_unrun(cell)) unrun.push_back(cell);
    }
    bool any = false;
    for (std::size_t cell = 0; cell < trials_.plan.cells.size(); ++cell) {
      const auto could_control = [&](std::size_t other) {
        return evidence_from(trials_.plan.cells[other], trials_.plan.cells[cell]) != Evidence::None;
      };
      if (trials_.state_.grade_of(cell).verdict == Verdict::Ungradable &&
          (trials_.plan.cells[cell].mutation->generated || std::ranges::any_of(unrun, could_control))) {
        trials_.state_.cells[cell].observation.trials.back().suite.kind = JobEnding::Kind::Cancelled;
      }
      any = any || (trials_.plan.cells[cell].selected && is_unrun(cell));
    }
    return any;
  }

  bool void_if_tree_moved() {
    const std::string moved = list_some(trials_.runner.workspace.moved_files());
    if (moved.empty()) return false;
    trials_.resume_log.discard();
    trials_.progress.notice("the project changed during the run (" + moved +
                            "), so no verdict stands; run again");
    for (CellState& cell : trials_.state_.cells) cell.observation.tree_moved = moved;
    return true;
  }

  Trials trials_;
};

}  // namespace

Report run_experiment(const Project& project, const Plan& plan, Workspace& workspace,
                      const RunOptions& options, Progress& progress) {
  return Experiment(project, plan, workspace, options, progress).run();
}

}  // namespace reproof
