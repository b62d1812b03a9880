#pragma once

// A Scheduler's surroundings, with no process and no clock.

#include "runner/schedule/scheduler.hpp"
#include "runner/schedule/tests/planned_run.hpp"

namespace reproof::testing {

struct SilentProgress final : Progress {
  void notice(const std::string& message) override {
    const std::scoped_lock lock(mutex);
    lines.push_back(message);
  }
  [[nodiscard]] Words notices() const override { return lines; }
  void expect(std::size_t, unsigned) override {}
  void started(unsigned, const std::string&) override {}
  void finished(unsigned, const std::string&) override {}
  void close() override {}

  std::mutex mutex;
  Words lines;
};

struct FakeClock final : RunClock {
  [[nodiscard]] Moment now() const override { return Moment(Milliseconds(elapsed_ms)); }
  [[nodiscard]] std::optional<Moment::duration> time_left() const override {
    return deadline_ms ? std::optional<Moment::duration>(Milliseconds(*deadline_ms - elapsed_ms))
                       : std::nullopt;
  }
  [[nodiscard]] bool was_signalled() const override { return false; }

  std::atomic<int> elapsed_ms = 0;
  int ms_per_trial = 1;
  std::optional<int> deadline_ms;
};

struct MemoryResults final : SavedResults {
  [[nodiscard]] const std::map<std::string, SavedCell>& inherited() const override { return earlier; }
  [[nodiscard]] const std::string& refusal() const override { return no_refusal; }
  void save(const std::string& id, const SavedCell& cell) override { cells[id] = cell; }
  void set_settled(const Words& ids, bool is_settled) override {
    for (const std::string& id : ids) {
      if (cells.contains(id)) cells[id].is_settled = is_settled;
    }
  }

  std::map<std::string, SavedCell> earlier;
  std::map<std::string, SavedCell> cells;
  std::string no_refusal;
};

/// Gives each cell's trials, and those with no mutant, from a script. The last record of a script repeats.
class FakeExecutor final : public Executor {
 public:
  static constexpr const char* none = "-";

  FakeExecutor(const Plan& plan, FakeClock& clock) : plan_(plan), clock_(clock) {}

  TrialRecord run_unmutated(unsigned, std::size_t, CellLog&) override { return next(none); }
  TrialRecord run_mutant(unsigned, std::size_t cell, CellLog&, const FollowUp& follow_up) override {
    const std::string& id = plan_.cells[cell].mutation->id;
    const TrialRecord record = next(id);
    if (follow_up && record.build.success())
      follow_up(record, [&](const TestRun&) { return next(id, " again"); });
    return record;
  }
  bool has_leftovers() override { return !made.empty() && made.back() == leaves_files; }
  std::string keep_log(const CellLog&, const std::string& name) override { return name; }

  /// By id. What has no script passes.
  std::map<std::string, std::deque<TrialRecord>> scripts;
  std::string leaves_files;
  /// The ids of the trials so far, with " again" for a second run on one build.
  Words made;

 private:
  TrialRecord next(const std::string& id, const std::string& manner = "") {
    const std::scoped_lock lock(mutex_);
    made.push_back(id + manner);
    clock_.elapsed_ms += clock_.ms_per_trial;
    std::deque<TrialRecord>& script = scripts[id];
    TrialRecord record = script.empty() ? record_of(all_pass) : script.front();
    if (script.size() > 1) script.pop_front();
    record.suite.duration = Milliseconds(clock_.ms_per_trial);
    return record;
  }

  const Plan& plan_;
  FakeClock& clock_;
  std::mutex mutex_;
};

}  // namespace reproof::testing
