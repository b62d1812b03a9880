#include "runner/execution/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/records/lines.hpp"
#include "project/tree_walk.hpp"
#include "support/hash.hpp"
#include "support/log_gist.hpp"

namespace reproof {
namespace {

CheckSummary overview(const TrialRecord& record) { return read_baseline(*record.transcript, "", ""); }

/// Green beats red, and fewer skipped checks beat more.
bool is_better(const TrialRecord& one, const TrialRecord& other) {
  return one.green() && (!other.green() || overview(one).skipped_checks < overview(other).skipped_checks);
}

ResourceUse resource_limits(const ResourceUse& baseline) {
  constexpr std::uint64_t least = 1 << 30;
  constexpr std::uint64_t growth = 8;
  return {std::max(least, growth * baseline.memory), std::max(least, growth * baseline.written)};
}

class BaselineRuns {
 public:
  BaselineRuns(const TrialRunner& runner, const Suite& suite)
      : host_network(suite.network == Network::Host), runner_(runner), suite_(suite) {}

  /// Builds into what all later trials share. With a `build`, the suite's own files stay out of that.
  TrialRecord warm_up() {
    if (suite_.build.empty()) return run(true, Steps::BuildAndTest);
    TrialRecord built = run(true, Steps::BuildOnly);
    if (!built.build.success()) return built;
    first_tests.began = file_clock_now();
    TrialRecord tested = again();
    first_tests.ended = WallClock::now();
    tested.build = built.build;
    if (tested.refusal.empty()) tested.refusal = built.refusal;
    return tested;
  }

  TrialRecord again() { return run(false, Steps::TestOnly); }

  TrialRecord retry(const TrialRecord& last) {
    return last.build.success() && !suite_.build.empty() ? again() : warm_up();
  }

  bool host_network;
  CellLog log;
  TimeSpan first_tests;

 private:
  TrialRecord run(bool warm_up, Steps steps) {
    const StepTimes limits = baseline_limits(suite_.limits);
    const TrialSetup setup{.suite = suite_,
                           .warm_up = warm_up,
                           .host_network = host_network,
                           .rebuild_timeout = limits.build,
                           .is_baseline = true};
    return runner_.run(0, setup, limits, log, steps);
  }

  const TrialRunner& runner_;
  const Suite& suite_;
};

/// Moves to the host's network if the suite is red or skips checks without it, twice, and does better with
/// it. Returns the runs to judge.
std::vector<TrialRecord> choose_network(BaselineRuns& runs, const TrialRecord& first, Progress& progress,
                                        const Suite& suite) {
  runs.host_network = true;
  runs.log.append("[again, on the host's network]\n");
  TrialRecord hosted = runs.retry(first);
  runs.host_network = false;
  if (hosted.cancelled()) return {hosted};
  if (!is_better(hosted, first)) return {first};

  runs.log.append("[again, on a private network]\n");
  TrialRecord second = runs.retry(first);
  if (second.cancelled()) return {second};
  // A build that has fetched what it lacked passes from then on; a suite that passes now is flaky.
  if (!is_better(hosted, second))
    return first.build.success() ? std::vector{first, hosted, second} : std::vector{second};
  runs.host_network = true;
  progress.notice("`" + suite.command +
                  "` needs the host's network, so it gets that and one job; set \"network\" in the "
                  "fixture to choose");
  return {hosted};
}

void require_fit(const Suite& suite, const TrialRecord& record, const std::string& log) {
  if (!record.junit_fault.empty()) {
    throw Error(fmt::format("the baseline of `{}` gave no results in {}: {} (log: {})", suite.command,
                            suite.junit, record.junit_fault, log));
  }
  for (const std::string& marker : suite.query.completion_markers) {
    if (read_baseline(*record.transcript, "", marker).completed) continue;
    throw Error(fmt::format(
        "the fixture is stale: `{}` passes without printing the completionMarker \"{}\" (log: {})",
        suite.command, marker, log));
  }
}

std::optional<MeasuredBaseline> run_baseline(const TrialRunner& runner, const Suite& suite, unsigned repeat,
                                             Progress& progress, BuildState build) {
  BaselineRuns runs(runner, suite);
  std::vector<TrialRecord> records{build == BuildState::Built ? runs.again() : runs.warm_up()};
  const bool may_lack_network = !records[0].green() || overview(records[0]).skipped_checks > 0;
  if (may_lack_network && suite.network == Network::Unspecified &&
      runner.workspace.abilities().has_private_network) {
    records = choose_network(runs, records[0], progress, suite);
  }
  while (records.size() < repeat && records[0].build.success() && !records.back().cancelled())
    records.push_back(runs.again());
  if (records.back().cancelled()) return std::nullopt;

  const fs::path& root = runner.project.root;
  MeasuredBaseline baseline{
      .result = {.build = suite.build, .command = suite.command},
      .host_network = runs.host_network,
      .runs_alone = runs.host_network || !is_within(fs::weakly_canonical(root / suite.junit), root)};
  baseline.result.log = save_log(runs.log, runner.project,
                                 "baseline-" + sha256_of_fields({suite.build, suite.command}).substr(0, 12));
  StepTimes took;
  ResourceUse used;
  for (const TrialRecord& record : records) {
    took = {.test = std::max(took.test, record.suite.duration),
            .build = std::max(took.build, record.build.duration)};
    used = {std::max(used.memory, record.suite.used.memory),
            std::max(used.written, record.suite.used.written)};
    baseline.wire.push_back(record.wire);
  }
  baseline.result.duration = took.build + took.test;
  baseline.limits =
      suite.killed_by == KilledBy::AnyCheck && (!suite.build.empty() || !suite.has_compiled_target)
          ? any_check_limits(suite.limits, took)
          : cell_limits(suite.limits, took, suite.build.empty() && suite.has_compiled_target);
  if (suite.is_confined) baseline.resource_limits = resource_limits(used);
  baseline.first_tests = runs.first_tests;
  baseline.rebuild_timeout = std::max(baseline.limits.build, baseline.limits.test);

  const auto is_red = [](const TrialRecord& record) { return !record.green(); };
  const auto red = std::ranges::find_if(records, is_red);
  const TrialRecord& shown = red != records.end() ? *red : records.front();
  const CheckSummary reading = overview(shown);
  baseline.transcript = shown.transcript;
  baseline.result.marks = reading.marks;
  baseline.result.red_checks = reading.red_checks;
  baseline.result.timeline = shown.timeline;
  baseline.result.checks = passed_checks(*shown.transcript);
  baseline.result.failure = shown.failure();
  if (red == records.end()) {
    require_fit(suite, shown, baseline.result.log);
  } else if (const auto reds = static_cast<size_t>(std::ranges::count_if(records, is_red));
             records.size() > 1) {
    baseline.result.failure += fmt::format(" in {} of {} runs{}", reds, records.size(),
                                           reds < records.size() ? ": it is flaky" : "");
  }
  if (!shown.refusal.empty() && !shown.green()) baseline.result.failure += "; " + shown.refusal;
  if (!shown.green() && reading.red_checks.empty()) {
    for (const std::string& line : gist_of_log(output::clean_text(runs.log.text())))
      baseline.result.failure += "\n| " + line;
  }
  if (!shown.refusal.empty() && shown.green() && reading.skipped_checks > 0)
    progress.notice("the suite skips checks; " + shown.refusal);
  return baseline;
}

}  // namespace

std::optional<MeasuredBaseline> measure_baseline(const TrialRunner& runner, const Suite& suite,
                                                 unsigned repeat, Progress& progress, BuildState build) {
  progress.started(0, "baseline of " + suite.command);
  auto baseline = run_baseline(runner, suite, repeat, progress, build);
  progress.finished(0, !baseline ? "stopped" : baseline->result.failure.empty() ? "green" : "red");
  return baseline;
}

void observe_builds(const TrialRunner& runner, const Suite& suite, Progress& progress) {
  const WorkspaceAbilities abilities = runner.workspace.abilities();
  if (!abilities.discards_writes || abilities.has_closed_outside || suite.has_no_outputs) return;
  BaselineRuns runs(runner, suite);
  progress.expect(1, 1);
  const TrialRecord record =
      run_as_step(progress, 0, "the suite as it is, to see where it builds", [&] { return runs.warm_up(); });
  if (record.green() || record.cancelled() || (record.build.success() && !suite.build.empty())) return;
  throw NeedsInPlace("with today's files " + record.failure() + ", so nothing shows where `" + suite.command +
                     "` builds; if only in the project, set \"outputs\" to []");
}

}  // namespace reproof
