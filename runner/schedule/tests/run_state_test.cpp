#include "runner/schedule/run_state.hpp"

#include <deque>

#include "mutator/candidate.hpp"
#include "mutator/generate/switch_table.hpp"
#include "checks/tests/reader.hpp"
#include "testing/catch.hpp"

using namespace reproof;

namespace {

using Words = std::vector<std::string>;

const char* const all_pass = "✓ limit\n✓ other\n";
const char* const limit_fails = "✗ limit: got 3\n✓ other\n";
const char* const other_fails = "✓ limit\n✗ other: got 4\n";

TrialRecord record_of(std::string_view output) {
  return {.suite = {.status = {.code = output == all_pass ? 0 : 1}},
          .transcript = testing::transcript_of(output, {.labels = {"limit"}})};
}

/// One suite, whose cells each replace a line of one file and expect "limit".
class Experiment {
 public:
  Cell& add(const std::string& id, std::size_t line) {
    const Mutation& mutation = mutations_.emplace_back(Mutation{.id = id, .expect_red = "limit"});
    const Splice splice{2 * (line - 1), 1, "x", line, line};
    return plan_.cells.emplace_back(Cell{&fixture_, &mutation, Mutant{{{source_, {splice}}}}});
  }

  void add_generated(const std::string& id, std::size_t line) {
    add(id, line);
    mutations_.back().expect_red.clear();
    mutations_.back().generated = std::make_shared<const scan::Candidate>(scan::Candidate{
        .source = source_, .range = {2 * (line - 1), 2 * line - 1}, .line = line, .operator_name = "negate"});
  }

  /// After the last `add`.
  RunState& open() { return ledger_.emplace(plan_); }

  RunState& open_with_baseline(const std::string& failure = "") {
    RunState& state_ = open();
    state_.note_baseline(0, {.result = {.failure = failure, .log = "baseline.log"},
                             .transcript = record_of(all_pass).transcript});
    return state_;
  }

 private:
  std::shared_ptr<const Source> source_ = std::make_shared<const Source>(Source{"a.c", "a\nb\nc\n"});
  Fixture fixture_;
  std::deque<Mutation> mutations_;
  Plan plan_{.suites = {Suite()}};
  std::optional<RunState> ledger_;
};

void run(RunState& state_, std::size_t cell, const TrialRecord& record) {
  state_.cells[cell].observation.trials.push_back(state_.read(cell, record));
}

void run(RunState& state_, std::size_t cell, std::string_view output) { run(state_, cell, record_of(output)); }

/// "id VERDICT", and " by control" if there is one.
Words verdicts(const RunState& state_) {
  Words lines;
  for (const CellResult& cell : state_.results()) {
    lines.push_back(cell.id + " " + std::string(name_of(cell.verdict)) +
                    (cell.control.empty() ? "" : " by " + cell.control));
  }
  return lines;
}

}  // namespace

TEST_CASE("a survivor gets its closest control, and only a kill is one") {
  Experiment experiment;
  experiment.add("far", 1);
  experiment.add("near", 2).selected = false;
  experiment.add("later", 3).selected = false;
  experiment.add("wrong", 2);
  experiment.add("survivor", 2);
  RunState& state_ = experiment.open_with_baseline();
  run(state_, 3, other_fails);
  run(state_, 4, all_pass);
  state_.assign_controls();
  CHECK(verdicts(state_) == Words{"far NOT-RUN", "wrong WRONG-RED", "survivor UNGRADABLE"});

  run(state_, 0, limit_fails);
  run(state_, 2, limit_fails);
  state_.assign_controls();
  CHECK(verdicts(state_) == Words{"far KILLED", "wrong WRONG-RED", "survivor SURVIVED by far"});

  run(state_, 1, limit_fails);
  state_.assign_controls();
  CHECK(verdicts(state_) ==
        Words{"far KILLED", "near KILLED", "wrong WRONG-RED", "survivor SURVIVED by near"});

  state_.cells[4].observation.reach = Reach::Reached;
  CHECK(verdicts(state_).back() == "survivor SURVIVED");
}

TEST_CASE("a check that fails with no mutant voids its kills, and no others") {
  Experiment experiment;
  experiment.add("written", 1);
  experiment.add_generated("at-limit", 2);
  experiment.add_generated("at-other", 3);
  RunState& state_ = experiment.open_with_baseline();
  run(state_, 0, limit_fails);
  run(state_, 1, limit_fails);
  run(state_, 2, other_fails);

  TrialRecord cancelled = record_of(limit_fails);
  cancelled.suite.kind = JobEnding::Kind::Cancelled;
  state_.note_unmutated(0, cancelled, "under load");
  state_.note_unmutated(0, record_of(all_pass), "under load");
  CHECK(verdicts(state_) == Words{"written KILLED", "at-limit KILLED", "at-other KILLED"});
  CHECK(state_.suites[0].unmutated_runs == 1);
  CHECK_FALSE(state_.suites[0].failed_unmutated);

  state_.note_unmutated(0, record_of(other_fails), "under load");
  CHECK(verdicts(state_) == Words{"written KILLED", "at-limit KILLED", "at-other INCONCLUSIVE"});
  state_.note_unmutated(0, record_of(limit_fails), "under load");
  CHECK(verdicts(state_) == Words{"written INCONCLUSIVE", "at-limit INCONCLUSIVE", "at-other INCONCLUSIVE"});
}

TEST_CASE("a cell waits only between a green baseline and its run") {
  Experiment experiment;
  experiment.add("a", 1);
  CHECK_FALSE(experiment.open().is_waiting(0));
  CHECK_FALSE(experiment.open().results().at(0).baseline_marks);
  CHECK_FALSE(experiment.open_with_baseline("exit 1").is_waiting(0));
  RunState& state_ = experiment.open_with_baseline();
  CHECK(state_.is_waiting(0));
  run(state_, 0, limit_fails);
  CHECK_FALSE(state_.is_waiting(0));
}

TEST_CASE("a result shows only what its own run gave") {
  Experiment experiment;
  experiment.add_generated("killed", 2);
  experiment.add("unbuilt", 1);
  experiment.add("dead", 1).resolved = MutantProblem{MutantProblem::Kind::Anchor, "not found"};
  RunState& state_ = experiment.open_with_baseline();
  run(state_, 0, limit_fails);
  state_.cells[0].log = "killed.log";
  TrialRecord unbuilt = record_of(limit_fails);
  unbuilt.build.status.code = 2;
  run(state_, 1, unbuilt);
  const std::vector<CellResult> results = state_.results();

  CHECK(results[0].red_checks == Words{"limit: got 3"});
  CHECK(results[0].marks == 1);
  CHECK(results[0].baseline_marks == 2);
  CHECK(results[0].log == "killed.log");
  CHECK(results[0].generated.value().original == "b");
  CHECK(results[0].generated.value().killing_check == "limit");
  CHECK(results[1].red_checks.empty());
  CHECK(results[1].log == "baseline.log");
  CHECK(results[2].reason == Reason::Anchor);
  CHECK_FALSE(results[2].baseline_marks);
}

TEST_CASE("a switched mutant with no hits was missed") {
  Experiment experiment;
  experiment.add_generated("a", 1);
  const RunState& state_ = experiment.open_with_baseline();
  TrialRecord record = record_of(limit_fails);
  CHECK_FALSE(state_.read(0, record).missed);
  record.table = scan::mutant_table(0, 9);
  CHECK(state_.read(0, record).missed);
  CHECK_FALSE(state_.read(0, record).looped);
}
