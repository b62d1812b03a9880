#include "runner/execution/warm_edits.hpp"

#include <algorithm>
#include <utility>

#include "checks/records/evidence.hpp"
#include "mutator/languages/languages.hpp"
#include "project/file_kinds.hpp"
#include "runner/execution/reach_probe.hpp"
#include "runner/execution/warm_executor.hpp"
#include "runner/execution/written_changes.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

class WarmEditExecutor final : public WarmExecutor {
 public:
  WarmEditExecutor(const TrialRunner& runner, const RunState& state, std::size_t suite,
                   const scan::Probes& probes)
      : WarmExecutor(
            runner, state, suite,
            scan::instrument_all(probes.insertions, switch_table_path(runner.project), state.cells.size())),
        partial_(probes.partial) {}

 private:
  /// One cell's rounds so far, with their results.
  struct Attempt {
    unsigned worker;
    std::size_t cell;
    CellLog& log;
    EditedFiles edited;
    std::vector<Round> rounds;
    std::vector<RoundResult> results;
  };

  TrialRecord decide(unsigned worker, std::size_t cell, CellLog& log, const FollowUp& follow_up) override {
    Attempt attempt{worker, cell, log};
    for (const FileChange& change : state_.plan.mutant_to_build(state_.plan.cells[cell]).changes)
      attempt.edited[change.source->file] = mutated_bytes(change);
    const EditRounds rounds = planner_.rounds_for_edit(cell, partial_.contains(cell));
    TrialRecord record = run_all(attempt, rounds.affected);
    if (record.passed_on.empty() && record.suite.success()) record = run_all(attempt, rounds.rest);
    if (!record.passed_on.empty()) return record;
    if (record.suite.success()) return as_pass(attempt, std::move(record));

    TrialRecord again = confirm(attempt);
    if (!again.passed_on.empty()) return again;
    if (follow_up) follow_up(record, [&](const TestRun&) { return again; });
    return record;
  }

  /// The record is of all the attempt's rounds.
  TrialRecord run_all(Attempt& attempt, const std::vector<Round>& rounds) {
    for (const Round& round : rounds) {
      attempt.rounds.push_back(round);
      const RoundResult& result = attempt.results.emplace_back(
          run_round(attempt.worker, round, attempt.edited, Try::Full, attempt.log));
      if (!result.answer.doubt.empty()) return {.passed_on = result.answer.doubt};
      if (result.ending.kind != JobEnding::Kind::Exited) return {.passed_on = "the tests did not end"};
    }
    return record_of(attempt.results);
  }

  [[nodiscard]] TrialRecord as_pass(const Attempt& attempt, TrialRecord record) const {
    if (std::ranges::none_of(attempt.results,
                             [](const RoundResult& result) { return result.answer.was_hit; }))
      return {.passed_on = "the mutant was not loaded"};
    // Only the whole command shows the checks that tests print by themselves.
    if (state_.read(attempt.cell, record).checks.named != NamedCheck::Passed)
      return {.passed_on = "no test of that name was seen to pass"};
    for (std::size_t i = 0; i < attempt.rounds.size() && record.passed_on.empty(); ++i) {
      if (attempt.rounds[i].is_whole())
        record.passed_on = doubt_about_pass(attempt.rounds[i], attempt.results[i]);
    }
    record.transcript = baseline_.transcript;
    return record;
  }

  [[nodiscard]] bool is_kill(std::size_t cell, std::span<const RoundResult> results) const {
    return state_.is_kill(cell, state_.read(cell, record_of(results)));
  }

  /// Runs the file of the red check again, and then with no mutant. Returns the second of its runs.
  TrialRecord confirm(Attempt& attempt) {
    const auto has_killed = [&](const RoundResult& result) {
      return result.answer.was_hit && result.answer.doubt.empty() && is_kill(attempt.cell, {&result, 1});
    };
    const auto red = std::ranges::find_if(attempt.results, has_killed);
    if (red == attempt.results.end() || !is_kill(attempt.cell, attempt.results))
      return {.passed_on = "tests failed, and the named check was not clearly red"};
    const std::vector<std::string> checks =
        state_.read(attempt.cell, record_of({&*red, 1})).checks.red_checks;
    const std::string& label = state_.plan.cells[attempt.cell].mutation->expect_red;
    const auto has_the_check = [&](const std::string& file) {
      return std::ranges::any_of(
          checks, [&](const std::string& check) { return contains(check, label) && contains(check, file); });
    };
    const Round& first = attempt.rounds[static_cast<std::size_t>(red - attempt.results.begin())];
    const Round round = planner_.only_files(first, has_the_check);
    const RoundResult second = run_round(attempt.worker, round, attempt.edited, Try::Full, attempt.log);
    TrialRecord record = record_of({&second, 1});
    // The whole command might never show this flaky check again.
    const bool is_same_round = round.skipped == first.skipped;
    if (is_same_round && second.ending.success() && second.answer.was_hit && second.answer.doubt.empty() &&
        doubt_about_pass(round, second).empty()) {
      record.transcript = baseline_.transcript;
      return record;
    }
    if (!has_killed(second)) return {.passed_on = "the check was not red a second time"};
    record.passed_on = doubt_about_tests(attempt.worker, round, attempt.log);
    return record;
  }

  std::set<std::size_t> partial_;
};

/// A warm process has no build, and gives nothing but the results of its tests.
bool needs_only_test_results(const Suite& suite, const MeasuredBaseline& baseline) {
  const auto has_no_tallies = [](const WireSample& sample) { return sample.windows.empty(); };
  return suite.killed_by == KilledBy::NamedCheck && suite.build.empty() && !suite.explore &&
         suite.junit.empty() && !suite.query.progress_pattern && suite.query.completion_markers.empty() &&
         baseline.result.failure.empty() && baseline.result.red_checks.empty() &&
         baseline.result.timeline.empty() && std::ranges::all_of(baseline.wire, has_no_tallies);
}

bool is_plain_edit(const Project& project, const Cell& cell) {
  const auto is_script = [&](const FileChange& change) {
    const std::string& file = change.source->file;
    std::error_code absent;
    return scan::language_of(file) != nullptr && !is_compiled_source(file) &&
           fs::hard_link_count(project.root / file, absent) == 1;
  };
  return cell.selected && !cell.is_abridged && cell.mutation->after_restore.empty() &&
         std::ranges::all_of(cell.mutant()->changes, is_script);
}

}  // namespace

std::unique_ptr<Executor> keep_warm_for_edits(const TrialRunner& runner, RunState& state, std::size_t suite,
                                              const RunOptions& options, Progress& progress) {
  const std::optional<MeasuredBaseline>& baseline = state.suites[suite].baseline;
  if (options.whole_suite || options.repeat > 1 || !baseline || should_stop(runner.deadline) ||
      !needs_only_test_results(state.plan.suites[suite], *baseline) || !can_keep_warm(runner, state, suite))
    return nullptr;
  std::vector<std::size_t> cells = state.suites[suite].cells;
  std::erase_if(cells, [&](std::size_t cell) {
    return !state.is_waiting(cell) || !is_plain_edit(runner.project, state.plan.cells[cell]);
  });
  if (cells.size() < fewest_warm_cells) return nullptr;

  // The whole command will say what is wrong with a file that does not parse.
  scan::Probes probes =
      probe_edits(runner.project, state.plan, cells, options.jobs, [](const std::string&) {});
  drop_incomplete_cells(state.plan, probes.insertions);
  if (probes.insertions.empty()) return nullptr;
  auto warm = std::make_unique<WarmEditExecutor>(runner, state, suite, probes);
  const std::string obstacle = warm->probe(1, progress, [&](const WarmProbe& probe) {
    if (!options.probe) return;
    for (const std::size_t cell : cells) {
      if (std::ranges::binary_search(probe.reached, cell))
        state.cells[cell].observation.reach = Reach::Reached;
    }
  });
  if (obstacle.empty()) return warm;
  for (const std::size_t cell : cells)
    state.cells[cell].earlier_output = "[" + warm->framework() + " cannot be kept warm: " + obstacle + "]\n";
  return nullptr;
}

}  // namespace reproof
