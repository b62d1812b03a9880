#include "runner/execution/text_control.hpp"

#include <algorithm>

#include "mutator/languages/languages.hpp"

namespace reproof {

void run_text_control(const TrialRunner& runner, RunState& state, Progress& progress) {
  for (std::size_t suite = 0; suite < state.suites.size(); ++suite) {
    std::map<const scan::Language*, std::vector<const scan::Candidate*>> killed;
    for (const std::size_t cell : state.suites[suite].cells) {
      const auto& expression = state.plan.cells[cell].mutation->expression;
      if (expression && !state.cells[cell].is_switched && state.grade_of(cell).verdict == Verdict::Killed)
        killed[&scan::language_of(*expression)].push_back(expression.get());
    }
    if (killed.empty()) continue;
    if (should_stop(runner.deadline)) {
      state.control_was_cut = true;
      return;
    }
    Mutant reworded;
    for (const auto& [language, candidates] : killed)
      std::ranges::move(language->reworded(candidates).changes, std::back_inserter(reworded.changes));
    const MeasuredBaseline& baseline = *state.suites[suite].baseline;
    TrialSetup setup = setup_after(baseline, state.plan.suites[suite]);
    setup.mutant = &reworded;
    CellLog log;
    progress.expect(1, 1);
    const TrialRecord record = run_as_step(progress, 0, "no mutant, with comments in their places",
                                           [&] { return runner.run(0, setup, baseline.limits, log); });
    if (record.cancelled()) state.control_was_cut = true;
    if (record.cancelled() || !record.build.success() || record.suite.success()) continue;
    state.note_text_checks(suite, read_run(*baseline.transcript, *record.transcript, "", "").red_checks);
    progress.notice("with only comments added to the sources, " + record.failure() +
                    ", so what failed cannot kill (log: " + save_log(log, runner.project, "text-control") +
                    ")");
  }
}

}  // namespace reproof
