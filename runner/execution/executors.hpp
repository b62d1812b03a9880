#pragma once

#include "runner/execution/trial_runner.hpp"
#include "runner/schedule/executor.hpp"
#include "runner/schedule/kill_search.hpp"

namespace reproof {

/// Writes each mutant into the workspace, builds, and runs the whole command.
class RebuildExecutor final : public Executor {
 public:
  RebuildExecutor(const TrialRunner& runner, const RunState& state) : runner_(runner), state_(state) {}

  TrialRecord run_unmutated(unsigned worker, std::size_t suite, CellLog& log) override;
  TrialRecord run_mutant(unsigned worker, std::size_t cell, CellLog& log, const FollowUp& follow_up) override;
  bool has_leftovers() override { return runner_.workspace.has_leftovers(); }
  std::string keep_log(const CellLog& log, const std::string& name) override {
    return save_log(log, runner_.project, name);
  }

 private:
  const TrialRunner& runner_;
  const RunState& state_;
};

/// Turns on each mutant in a build that holds them all, and runs as few tests as a KillSearch can. A cell's
/// slot is its index in the plan, whose only suite it is.
class SwitchExecutor final : public Executor {
 public:
  /// `hit_limits` are by slot. `usual_signals` end processes of the suite with no mutant too.
  SwitchExecutor(const TrialRunner& runner, const RunState& state, SuiteProfile profile,
                 std::vector<std::uint64_t> hit_limits, std::uint64_t usual_signals)
      : runner_(runner),
        state_(state),
        search_(state, 0, std::move(profile)),
        hit_limits_(std::move(hit_limits)),
        usual_signals_(usual_signals) {}

  TrialRecord run_unmutated(unsigned worker, std::size_t suite, CellLog& log) override;
  TrialRecord run_mutant(unsigned worker, std::size_t cell, CellLog& log, const FollowUp& follow_up) override;
  bool has_leftovers() override { return runner_.workspace.has_leftovers(); }
  std::string keep_log(const CellLog& log, const std::string& name) override {
    return save_log(log, runner_.project, name);
  }

 private:
  const TrialRunner& runner_;
  const RunState& state_;
  KillSearch search_;
  std::vector<std::uint64_t> hit_limits_;
  std::uint64_t usual_signals_;
};

}  // namespace reproof
