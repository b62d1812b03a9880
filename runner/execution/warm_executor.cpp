#include "runner/execution/warm_executor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <utility>

#include "checks/plugins/warm_frameworks.hpp"
#include "checks/records/evidence.hpp"
#include "mutator/generate/switch_table.hpp"
#include "support/parallel.hpp"

namespace reproof {

namespace {

std::string framework_to_keep_warm(const Suite& suite, const fs::path& root) {
  std::string framework = warm_framework_of(suite.command, root);
  if (framework.empty() && suite.killed_by == KilledBy::AnyCheck && may_start_node_runners(suite.command))
    return std::string(whole_command);
  return framework;
}

}  // namespace

bool can_keep_warm(const TrialRunner& runner, const RunState& state, std::size_t suite) {
  return !framework_to_keep_warm(state.plan.suites[suite], runner.project.root).empty() &&
         runner.workspace.abilities().shows_writes &&
         has_reported_results(*state.suites[suite].baseline->transcript);
}

WarmExecutor::WarmExecutor(const TrialRunner& runner, const RunState& state, std::size_t suite, Mutant probes)
    : state_(state),
      baseline_(*state.suites[suite].baseline),
      runner_(runner.with_table(scan::probing_table(state.cells.size()))),
      suite_(state.plan.suites[suite]),
      framework_(framework_to_keep_warm(suite_, runner.project.root)),
      probes_(std::move(probes)),
      workers_(state.jobs_for(suite)),
      idle_watch_([this](const std::stop_token& stop) { end_idle_processes(stop); }) {}

std::unique_lock<std::mutex> WarmExecutor::take(unsigned worker) {
  std::unique_lock lock(workers_.at(worker).mutex);
  workers_[worker].is_idle = false;
  return lock;
}

void WarmExecutor::release(unsigned worker) {
  const auto turn = take(worker);
  workers_[worker].process.reset();
}

/// Where trials must take turns, a process that has no more work would keep the others waiting.
void WarmExecutor::end_idle_processes(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  while (!never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
    for (Worker& worker : workers_) {
      const std::unique_lock turn(worker.mutex, std::try_to_lock);
      if (turn && std::exchange(worker.is_idle, true)) worker.process.reset();
    }
  }
}

WarmProcess& WarmExecutor::process_for(unsigned worker, const Round& round) {
  std::unique_ptr<WarmProcess>& process = workers_.at(worker).process;
  if (process && process->can_run(round)) return *process;
  ++starts_;
  TrialSetup setup = setup_after(baseline_, suite_);
  setup.switched_on = probes_.changes.empty();
  if (!setup.switched_on) setup.mutant = &probes_;
  process.reset();
  const Milliseconds patience = baseline_.limits.test + std::chrono::seconds(30);
  process = std::make_unique<WarmProcess>(runner_, worker, setup, framework_, patience);
  return *process;
}

std::string WarmExecutor::probe(std::size_t times, Progress& progress,
                                const std::function<void(const WarmProbe&)>& use) {
  const auto jobs = static_cast<unsigned>(workers_.size());
  std::vector<WarmAnswer> answers(times);
  progress.expect(times, jobs);
  run_in_parallel(times, jobs, [&](unsigned worker, std::size_t i) {
    const auto turn = take(worker);
    progress.started(worker, "probe in a warm process");
    RoundResult result = process_for(worker, {}).probe();
    if (result.wrote_files) probe_wrote_files_ = true;
    answers[i] = std::move(result.answer);
    progress.finished(worker, answers[i].doubt.empty() ? "green" : "stopped");
  });
  WarmProbe all = answers.front().probe;
  for (const WarmAnswer& answer : answers) {
    if (!answer.doubt.empty()) return answer.doubt;
    if (!merge_probes(all, answer.probe)) return "two runs had different tests";
  }
  std::size_t passed = 0;
  for (const WarmUnit& unit : all.units) passed += unit.passed;
  if (const std::size_t wanted = baseline_.transcript->reported.passes; passed != wanted)
    return fmt::format("{} tests passed there, and {} in the whole command", passed, wanted);
  for (const WarmAnswer& answer : answers) {
    if (!answer.probe.was_loaded) return "it loaded no file with a mutant";
  }
  for (const WarmAnswer& answer : answers) use(answer.probe);
  planner_ = RoundPlanner(std::move(all));
  return "";
}

TrialRecord WarmExecutor::run_unmutated(unsigned worker, std::size_t, CellLog& log) {
  const auto turn = take(worker);
  std::unique_ptr<WarmProcess>& process = workers_[worker].process;
  TrialRecord green{.transcript = baseline_.transcript};
  // A process that forks has itself passed the tests before its position.
  const auto passes = [&](const Round& round) {
    const RoundResult result = run_round(worker, round, {}, Try::Full, log);
    green.suite.duration += result.ending.duration;
    return result.answer.doubt.empty() && result.ending.success();
  };
  if (std::ranges::all_of(planner_.whole_rounds(process ? process->position() : 0), passes)) return green;
  process.reset();
  return runner_.with_table(scan::idle_table())
      .run(worker, setup_after(baseline_, suite_), baseline_.limits, log, Steps::TestOnly);
}

TrialRecord WarmExecutor::run_mutant(unsigned worker, std::size_t cell, CellLog& log,
                                     const FollowUp& follow_up) {
  // A start costs about as much as the whole command, which each settled mutant has saved once.
  constexpr std::size_t free_starts = 16;
  if (starts_ > free_starts + workers_.size() + settled_)
    return {.passed_on = "warm processes ended too often"};
  const auto turn = take(worker);
  TrialRecord record = decide(worker, cell, log, follow_up);
  if (record.passed_on.empty()) ++settled_;
  return record;
}

RoundResult WarmExecutor::run_round(unsigned worker, const Round& round, const EditedFiles& edited,
                                    Try manner, CellLog& log) {
  const auto usual = std::chrono::ceil<Milliseconds>(round.duration);
  const Milliseconds full_time = any_check_limits(suite_.limits, {.test = usual}).test;
  RoundLimits limits{std::max(baseline_.limits.test, full_time)};
  if (!suite_.limits.test) {
    constexpr Milliseconds time_to_stop(500);
    limits.cpu = full_time + time_to_stop;
    const auto step = std::chrono::ceil<Milliseconds>(round.longest_step);
    limits.step_cpu = manner == Try::First ? cpu_limit({}, step) : any_check_limits({}, {.test = step}).test;
  }
  RoundResult result = process_for(worker, round).run(round, edited, limits);
  log.append(fmt::format("[in a warm process{}: {}{}; {}; {} ms]\n",
                         round.slot || !edited.empty() ? "" : ", with no mutant",
                         round.is_whole() ? "" : "part of ", planner_.units()[round.unit].name,
                         result.ending.describe(), result.ending.duration.count()));
  return result;
}

TrialRecord WarmExecutor::record_of(std::span<const RoundResult> results) const {
  TrialRecord record;
  Milliseconds spent{0};
  for (const RoundResult& result : results) {
    if (record.suite.success()) record.suite = result.ending;
    spent += result.ending.duration;
  }
  record.suite.duration = spent;
  TranscriptReader reader(suite_.query);
  reader.feed_plugin_results(
      [&](const OutputSink& take) {
        for (const RoundResult& result : results) take(result.reported);
      },
      results.front().root);
  record.transcript = reader.finish();
  return record;
}

std::string WarmExecutor::doubt_about_pass(const Round& round, const RoundResult& result) const {
  if (result.answer.passed != planner_.units()[round.unit].passed) return "another number of tests passed";
  if (result.answer.shares_state) return "the tests use a package or a set-up that stays loaded";
  if (result.wrote_files && has_other_readers()) return "it left files, which other tests may read";
  return "";
}

std::string WarmExecutor::doubt_about_tests(unsigned worker, Round round, CellLog& log) {
  round.slot.reset();
  // Coming after the failure, they also meet whatever earlier rounds have left.
  if (process_for(worker, round).has_passed(round)) return "";
  const RoundResult control = run_round(worker, round, {}, Try::Full, log);
  if (!control.answer.doubt.empty()) return control.answer.doubt;
  return control.ending.success() ? "" : "those tests fail with no mutant too";
}

std::string WarmExecutor::doubt_about_files(unsigned worker, Round round, CellLog& log) {
  if (!probe_wrote_files_ || !has_other_readers()) return "";
  round.slot.reset();
  const RoundResult control = run_round(worker, round, {}, Try::Full, log);
  return control.wrote_files ? "it keeps the tests from leaving files, which other tests may read"
                             : control.answer.doubt;
}

bool WarmExecutor::has_other_readers() const {
  return planner_.units().size() > 1 || framework_ == whole_command;
}

}  // namespace reproof
