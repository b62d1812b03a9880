#pragma once

#include <deque>

#include "checks/tests/reader.hpp"
#include "runner/schedule/run_state.hpp"

namespace reproof::testing {

using Words = std::vector<std::string>;

inline const char* const all_pass = "✓ limit\n✓ other\n";
inline const char* const limit_fails = "✗ limit: got 3\n✓ other\n";
inline const char* const other_fails = "✓ limit\n✗ other: got 4\n";

inline TrialRecord record_of(std::string_view output) {
  return {.suite = {.status = {.code = output == all_pass ? 0 : 1}},
          .transcript = testing::transcript_of(output, {.labels = {"limit"}})};
}

/// One suite, whose cells each replace a line of one file and expect "limit".
class PlannedRun {
 public:
  Cell& add(const std::string& id, std::size_t line) {
    const Mutation& mutation = mutations_.emplace_back(Mutation{.id = id, .expect_red = "limit"});
    const Splice splice{2 * (line - 1), 1, "x", line, line};
    return plan_.cells.emplace_back(Cell{&fixture_, &mutation, Mutant{{{source_, {splice}}}}});
  }

  void add_any_check(const std::string& id, std::size_t line) {
    add(id, line);
    mutations_.back().expect_red.clear();
    mutations_.back().killed_by = plan_.suites[0].killed_by = KilledBy::AnyCheck;
    mutations_.back().origin = {
        .operator_name = "negate", .line = line, .range = {2 * (line - 1), 2 * line - 1}};
  }

  /// After the last `add`.
  RunState& open(unsigned workers = 1) { return state_.emplace(plan_, workers); }

  RunState& open_with_baseline(const std::string& failure = "", unsigned workers = 1) {
    RunState& state = open(workers);
    state.note_baseline(0, {.result = {.failure = failure, .log = "baseline.log"},
                            .transcript = record_of(all_pass).transcript});
    return state;
  }

 private:
  std::shared_ptr<const Source> source_ = std::make_shared<const Source>(Source{"a.c", "a\nb\nc\n"});
  Fixture fixture_;
  std::deque<Mutation> mutations_;
  Plan plan_{.suites = {Suite()}};
  std::optional<RunState> state_;
};

/// "id VERDICT", and " by control" if there is one.
inline Words verdicts(const RunState& state) {
  Words lines;
  for (const CellResult& cell : state.results()) {
    lines.push_back(cell.id + " " + std::string(name_of(cell.verdict)) +
                    (cell.control.empty() ? "" : " by " + cell.control));
  }
  return lines;
}

}  // namespace reproof::testing
