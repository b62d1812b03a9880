#include "runner/execution/warm_switches.hpp"

#include <utility>

#include "checks/records/evidence.hpp"

namespace reproof {
namespace {

class WarmSwitchExecutor final : public WarmExecutor {
 public:
  WarmSwitchExecutor(const TrialRunner& runner, const RunState& state) : WarmExecutor(runner, state, 0, {}) {}

 private:
  /// What a mutant's rounds have shown, short of a kill.
  struct Search {
    /// The first whole round that was cut before its full time.
    std::optional<Round> cut;
    /// What a hang or a framework's own limit gives.
    std::optional<TrialRecord> unfinished;
    /// Whether other rounds were cut too.
    bool has_gaps = false;
    /// The whole rounds that left no doubt.
    std::vector<Round> passed;
    std::string doubt;
    Milliseconds spent{0};
  };

  TrialRecord decide(unsigned worker, std::size_t cell, CellLog& log, const FollowUp&) override {
    std::unique_lock lock(planner_mutex_);
    const std::vector<Round> rounds = planner_.rounds_for(cell);
    lock.unlock();
    Search search;
    for (const Round& round : rounds) {
      const bool is_last_hope = &round == &rounds.back() && !search.cut;
      if (auto decided = try_round(worker, round, is_last_hope ? Try::Full : Try::First, search, log))
        return std::move(*decided);
      if (search.unfinished && search.spent > baseline_.limits.test / 2) break;
    }
    if (search.cut && !search.unfinished) {
      if (auto decided = try_round(worker, *search.cut, Try::Full, search, log)) return std::move(*decided);
    }
    if (search.unfinished) return std::move(*search.unfinished);
    if (search.has_gaps) search.doubt = "it makes the tests much slower";
    for (const Round& round : search.passed) {
      if (search.doubt.empty()) search.doubt = doubt_about_files(worker, round, log);
    }
    // The units that did not run are those that the mutant cannot affect.
    return {
        .suite = {.duration = search.spent}, .transcript = baseline_.transcript, .passed_on = search.doubt};
  }

  /// A record for a kill, or for a doubt that no other round can remove.
  std::optional<TrialRecord> try_round(unsigned worker, Round round, Try manner, Search& search,
                                       CellLog& log) {
    const std::size_t cell = round.slot.value_or(0);
    const bool is_whole = round.is_whole();
    const RoundResult result = run_round(worker, round, {}, manner, log);
    search.spent += result.ending.duration;
    if (!result.answer.doubt.empty()) return TrialRecord{.passed_on = result.answer.doubt};
    if (result.answer.was_cut && manner == Try::First) {
      if (is_whole && search.cut) search.has_gaps = true;
      if (is_whole && !search.cut) search.cut = round;
      return std::nullopt;
    }
    const bool has_ended = result.ending.kind == JobEnding::Kind::Exited;
    if (result.ending.success()) {
      if (is_whole && search.doubt.empty())
        search.doubt = result.answer.was_hit ? doubt_about_pass(round, result) : "the mutant did not run";
      if (is_whole && search.doubt.empty()) search.passed.push_back(std::move(round));
      return std::nullopt;
    }
    TrialRecord record = record_of({&result, 1});
    if (has_ended) round.last = result.answer.last_step;
    record.passed_on = has_ended && !result.answer.was_hit ? "the mutant did not run"
                       : has_ended && record.transcript->reported.failed.empty()
                           ? "no test was reported to fail"
                           : doubt_about_tests(worker, round, log);
    if (!record.passed_on.empty()) return record;
    if (state_.is_kill(cell, state_.read(cell, record))) {
      const std::scoped_lock lock(planner_mutex_);
      planner_.note_kill(cell, round.unit);
      return record;
    }
    if (is_whole && !search.unfinished) search.unfinished = std::move(record);
    return std::nullopt;
  }

  /// For the kills that the planner has been told of.
  std::mutex planner_mutex_;
};

}  // namespace

std::unique_ptr<WarmExecutor> make_warm_switch_executor(const TrialRunner& runner, const RunState& state) {
  return std::make_unique<WarmSwitchExecutor>(runner, state);
}

}  // namespace reproof
