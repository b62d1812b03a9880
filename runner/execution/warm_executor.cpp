#include "runner/execution/warm_executor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <limits>
#include <mutex>
#include <thread>
#include <utility>
#include <variant>

#include "checks/plugins/warm_frameworks.hpp"
#include "checks/records/evidence.hpp"
#include "mutator/generate/switch_table.hpp"
#include "runner/execution/warm_process.hpp"

namespace reproof {
namespace {

/// Why a mutant needs the whole command.
struct WarmDoubt {
  std::string why;
};

using WarmOutcome = std::variant<TrialRecord, WarmDoubt>;

struct WarmWorker {
  /// Held while it works for a cell.
  std::mutex mutex;
  std::unique_ptr<WarmProcess> process;
  bool is_idle = false;

  [[nodiscard]] std::unique_lock<std::mutex> take() {
    std::unique_lock lock(mutex);
    is_idle = false;
    return lock;
  }
};

class WarmExecutor final : public Executor {
 public:
  WarmExecutor(const TrialRunner& runner, const RunState& state, std::string framework)
      : runner_(runner.with_table(scan::probing_table(state.cells.size()))),
        state_(state),
        suite_(state.plan.suites.front()),
        baseline_(*state.suites.front().baseline),
        framework_(std::move(framework)),
        workers_(state.jobs),
        idle_watch_([this](const std::stop_token& stop) { end_idle_processes(stop); }) {}

  /// Says why the suite cannot run in a warm process, or nothing.
  std::string probe() {
    const auto turn = workers_.front().take();
    WarmAnswer answer = start(0).probe();
    if (!answer.doubt.empty()) return answer.doubt;
    std::size_t passed = 0;
    for (const WarmUnit& unit : answer.probe.units) passed += unit.passed;
    if (const std::size_t wanted = baseline_.transcript->reported.passes; passed != wanted)
      return fmt::format("{} tests passed there, and {} in the whole command", passed, wanted);
    planner_ = RoundPlanner(std::move(answer.probe));
    return "";
  }

  void fall_back_on(std::unique_ptr<Executor> whole) { whole_ = std::move(whole); }

  /// A process that forks then passes through the suite once.
  void arrange(std::vector<std::size_t>& cells) const {
    std::ranges::sort(cells, {}, [&](std::size_t cell) {
      return std::pair(planner_.start_of(cell).value_or(std::numeric_limits<std::size_t>::max()), cell);
    });
  }

  TrialRecord run_unmutated(unsigned worker, std::size_t suite, CellLog& log) override {
    const auto turn = workers_.at(worker).take();
    workers_.at(worker).process.reset();
    return whole_->run_unmutated(worker, suite, log);
  }

  TrialRecord run_mutant(unsigned worker, std::size_t cell, CellLog& log,
                         const FollowUp& follow_up) override {
    const auto turn = workers_.at(worker).take();
    if (planner_.start_of(cell) && is_worthwhile()) {
      WarmOutcome outcome = run_rounds(worker, cell, log);
      if (auto* record = std::get_if<TrialRecord>(&outcome)) {
        ++settled_;
        return std::move(*record);
      }
      log.append("[the whole command decides, since " + std::get<WarmDoubt>(outcome).why + "]\n");
    }
    workers_.at(worker).process.reset();
    return whole_->run_mutant(worker, cell, log, follow_up);
  }

  bool has_leftovers() override { return whole_->has_leftovers(); }
  std::string keep_log(const CellLog& log, const std::string& name) override {
    return whole_->keep_log(log, name);
  }

 private:
  /// Where trials must take turns, a process that has no more work would keep the others waiting.
  void end_idle_processes(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
      for (WarmWorker& worker : workers_) {
        const std::unique_lock turn(worker.mutex, std::try_to_lock);
        if (turn && std::exchange(worker.is_idle, true)) worker.process.reset();
      }
    }
  }

  /// A start costs about as much as the whole command, which each settled mutant has saved once.
  [[nodiscard]] bool is_worthwhile() const {
    constexpr std::size_t free_starts = 16;
    return starts_ <= free_starts + workers_.size() + settled_;
  }

  WarmProcess& start(unsigned worker) {
    ++starts_;
    TrialSetup setup = setup_after(baseline_, suite_);
    setup.switched_on = true;
    workers_.at(worker).process.reset();
    workers_[worker].process = std::make_unique<WarmProcess>(runner_, worker, setup, framework_, patience());
    return *workers_[worker].process;
  }

  /// For what runs with no mutant.
  [[nodiscard]] Milliseconds patience() const { return baseline_.limits.test + std::chrono::seconds(30); }

  RoundResult run_round(unsigned worker, const Round& round, CellLog& log) {
    const std::unique_ptr<WarmProcess>& running = workers_.at(worker).process;
    WarmProcess& process = running && running->can_run(round) ? *running : start(worker);
    const Milliseconds full_time =
        any_check_limits(suite_.limits, {.test = std::chrono::ceil<Milliseconds>(round.duration)}).test;
    RoundResult result = process.run(round, {std::max(baseline_.limits.test, full_time),
                                             suite_.limits.test ? Milliseconds(0) : full_time});
    log.append(fmt::format("[in a warm process{}: {}{}; {}; {} ms]\n", round.slot ? "" : ", with no mutant",
                           round.is_whole() ? "" : "part of ", planner_.units()[round.unit].name,
                           result.ending.describe(), result.ending.duration.count()));
    return result;
  }

  WarmOutcome run_rounds(unsigned worker, std::size_t cell, CellLog& log) {
    std::unique_lock lock(planner_mutex_);
    const std::vector<Round> rounds = planner_.rounds_for(cell);
    lock.unlock();
    // What a hang or a framework's own limit gives, unless another round finds a kill.
    std::vector<TrialRecord> unfinished;
    std::string doubt;
    Milliseconds spent{0};
    for (const Round& round : rounds) {
      const RoundResult result = run_round(worker, round, log);
      spent += result.ending.duration;
      if (!result.answer.doubt.empty()) return WarmDoubt{result.answer.doubt};
      if (result.ending.success()) {
        if (doubt.empty() && round.is_whole()) doubt = doubt_about_pass(round, result);
        continue;
      }
      if (std::string why = doubt_about_failure(worker, round, result, log); !why.empty())
        return WarmDoubt{std::move(why)};
      TrialRecord record{.suite = result.ending, .transcript = result.transcript};
      if (state_.is_kill(cell, state_.read(cell, record))) {
        lock.lock();
        planner_.note_kill(cell, round.unit);
        return record;
      }
      if (round.is_whole()) unfinished.push_back(std::move(record));
      if (!unfinished.empty() && spent > baseline_.limits.test / 2) break;
    }
    if (!unfinished.empty()) return unfinished.front();
    if (!doubt.empty()) return WarmDoubt{doubt};
    // The units that did not run are those that the mutant cannot affect.
    return TrialRecord{.suite = {.duration = spent}, .transcript = baseline_.transcript};
  }

  [[nodiscard]] std::string doubt_about_pass(const Round& round, const RoundResult& result) const {
    if (!result.answer.was_hit) return "the mutant did not run";
    if (result.answer.passed != planner_.units()[round.unit].passed) return "another number of tests passed";
    if (result.answer.shares_state) return "the tests use a package or a set-up that stays loaded";
    if (result.wrote_files && planner_.units().size() > 1) return "it left files, which other tests may read";
    return "";
  }

  /// A failure counts only if the same tests then pass with no mutant. Coming later, they also meet whatever
  /// earlier rounds have left.
  std::string doubt_about_failure(unsigned worker, Round round, const RoundResult& result, CellLog& log) {
    if (result.ending.kind == JobEnding::Kind::Exited) {
      if (!result.answer.was_hit) return "the mutant did not run";
      if (result.transcript->reported.failed.empty()) return "no test was reported to fail";
      round.last = result.answer.last_step;
    }
    round.slot.reset();
    const RoundResult control = run_round(worker, round, log);
    if (!control.answer.doubt.empty()) return control.answer.doubt;
    return control.ending.success() ? "" : "those tests fail with no mutant too";
  }

  TrialRunner runner_;
  const RunState& state_;
  const Suite& suite_;
  const MeasuredBaseline& baseline_;
  std::string framework_;
  std::unique_ptr<Executor> whole_;
  std::mutex planner_mutex_;
  RoundPlanner planner_{{}};
  std::atomic<std::size_t> starts_ = 0;
  std::atomic<std::size_t> settled_ = 0;
  std::vector<WarmWorker> workers_;
  std::jthread idle_watch_;
};

}  // namespace

bool can_keep_warm(const TrialRunner& runner, const RunState& state) {
  return !warm_framework_of(state.plan.suites.front().command).empty() &&
         runner.workspace.abilities().shows_writes &&
         has_reported_results(*state.suites.front().baseline->transcript);
}

std::unique_ptr<Executor> with_warm_processes(std::unique_ptr<Executor> whole, const TrialRunner& runner,
                                              RunState& state, Progress& progress) {
  const std::string framework = warm_framework_of(state.plan.suites.front().command);
  auto warm = std::make_unique<WarmExecutor>(runner, state, framework);
  progress.expect(1, 1);
  progress.started(0, "probe in a warm process");
  const std::string obstacle = warm->probe();
  progress.finished(0, obstacle.empty() ? "green" : "stopped");
  if (obstacle.empty()) {
    warm->arrange(state.suites.front().cells);
    warm->fall_back_on(std::move(whole));
    return warm;
  }
  if (!should_stop(runner.deadline))
    progress.notice("each mutant gets the whole command, since " + framework +
                    " cannot be kept warm: " + obstacle);
  return whole;
}

}  // namespace reproof
