#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <thread>

#include "runner/execution/warm_process.hpp"
#include "runner/schedule/executor.hpp"
#include "runner/schedule/run_state.hpp"

namespace reproof {

/// Fewer do not repay the start of a warm process.
inline constexpr std::size_t fewest_warm_cells = 3;

/// For a suite that has a green baseline.
bool can_keep_warm(const TrialRunner& runner, const RunState& state, std::size_t suite);

/// Runs the cells of one suite in a warm process for each worker, and passes on those that leave a doubt. The
/// processes hold the workers until it is destroyed. A cell's slot is its index in the plan.
class WarmExecutor : public Executor {
 public:
  /// Runs the suite `times` times with no mutant, side by side, and returns why it cannot be kept warm, or
  /// nothing. `use` gets each probe.
  std::string probe(std::size_t times, Progress& progress, const std::function<void(const WarmProbe&)>& use);
  /// Lets the worker make another trial.
  void release(unsigned worker);

  [[nodiscard]] const std::string& framework() const { return framework_; }
  /// Nothing for a cell that it does not take.
  [[nodiscard]] std::optional<std::size_t> start_of(std::size_t cell) const {
    return planner_.start_of(cell);
  }

  [[nodiscard]] bool takes(std::size_t cell) const override { return start_of(cell).has_value(); }
  TrialRecord run_unmutated(unsigned worker, std::size_t suite, CellLog& log) final;
  TrialRecord run_mutant(unsigned worker, std::size_t cell, CellLog& log, const FollowUp& follow_up) final;
  bool has_leftovers() final { return false; }
  std::string keep_log(const CellLog& log, const std::string& name) final {
    return save_log(log, runner_.project, name);
  }

 protected:
  /// `probes` has the files that written mutants change, with their probes. It is empty for a switched build.
  WarmExecutor(const TrialRunner& runner, const RunState& state, std::size_t suite, Mutant probes);

  virtual TrialRecord decide(unsigned worker, std::size_t cell, CellLog& log, const FollowUp& follow_up) = 0;

  /// A first try may be cut long before a hang has had its full time.
  enum class Try { First, Full };

  RoundResult run_round(unsigned worker, const Round& round, const EditedFiles& edited, Try manner,
                        CellLog& log);
  /// As one run of the suite, which ends as the first of them that did not pass.
  [[nodiscard]] TrialRecord record_of(std::span<const RoundResult> results) const;

  // Each says why the whole command must decide, or nothing.
  [[nodiscard]] std::string doubt_about_pass(const Round& round, const RoundResult& result) const;
  /// A failure counts only if the same tests pass with no mutant.
  std::string doubt_about_tests(unsigned worker, Round round, CellLog& log);
  /// For a whole round that passed and left no file.
  std::string doubt_about_files(unsigned worker, Round round, CellLog& log);

  const RunState& state_;
  const MeasuredBaseline& baseline_;
  RoundPlanner planner_{{}};

 private:
  struct Worker {
    /// Held while it works for a cell.
    std::mutex mutex;
    std::unique_ptr<WarmProcess> process;
    bool is_idle = false;
  };

  [[nodiscard]] std::unique_lock<std::mutex> take(unsigned worker);
  WarmProcess& process_for(unsigned worker, const Round& round);
  /// Of the files that a round leaves.
  [[nodiscard]] bool has_other_readers() const;
  void end_idle_processes(const std::stop_token& stop);

  TrialRunner runner_;
  const Suite& suite_;
  std::string framework_;
  Mutant probes_;
  std::atomic<std::size_t> starts_ = 0;
  std::atomic<std::size_t> settled_ = 0;
  std::atomic<bool> probe_wrote_files_ = false;
  std::vector<Worker> workers_;
  std::jthread idle_watch_;
};

}  // namespace reproof
