#include <algorithm>

#include "commands/merge/merge.hpp"
#include "runner/plan/shard_option.hpp"
#include "runner/plan/sharding.hpp"
#include "support/temp_dir.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace std::chrono_literals;

namespace {

using Numbers = std::vector<std::size_t>;
using Pairs = std::map<std::string, std::string>;

/// "I/N", or the error.
std::string shard_from(const std::string& text, Pairs variables = {}) {
  try {
    const Shard shard = parse_shard(text, [&](const std::string& name) { return variables[name]; });
    return std::to_string(shard.index) + "/" + std::to_string(shard.count);
  } catch (const Error& error) {
    return error.what();
  }
}

Pairs slurm(int task, int first, int last, int count) {
  return {{"SLURM_ARRAY_TASK_ID", std::to_string(task)},
          {"SLURM_ARRAY_TASK_MIN", std::to_string(first)},
          {"SLURM_ARRAY_TASK_MAX", std::to_string(last)},
          {"SLURM_ARRAY_TASK_COUNT", std::to_string(count)}};
}

/// One fixture with a cell for each letter. The letter names its target, and the cell's id is its position.
struct Cells {
  explicit Cells(const std::string& targets) {
    for (const char target : targets) {
      const std::string file(1, target);
      write_file(folder.path() / file, "guard\n");
      auto& mutations = fixtures.front().mutations;
      mutations.push_back({.id = std::to_string(mutations.size()), .edits = {{file, "guard", "gone"}}});
    }
  }

  [[nodiscard]] Plan plan(const PlanOptions& options = {}) const {
    return make_plan(fs::canonical(folder.path()), fixtures, options);
  }

  [[nodiscard]] std::vector<ShardReport> reports(std::size_t count) const {
    std::vector<ShardReport> shards;
    for (std::size_t i = 0; i < count; ++i) {
      const Plan part = plan({.shard = Shard{i, count}});
      Report report{.shard = part.shard};
      for (const Cell& cell : part.cells)
        report.cells.push_back({.id = cell.mutation->id, .verdict = Verdict::Killed});
      shards.push_back({std::to_string(i) + ".json", report});
    }
    return shards;
  }

  TempDir folder{"reproof-test"};
  std::vector<Fixture> fixtures{1};
};

}  // namespace

TEST_CASE("a shard is given, or read from the scheduler") {
  CHECK(shard_from("2/3") == "2/3");
  CHECK(shard_from("auto", {{"CI_NODE_INDEX", "1"}, {"CI_NODE_TOTAL", "4"}}) == "0/4");
  CHECK(shard_from("auto/5", {{"JOB_COMPLETION_INDEX", "4"}, {"CI_NODE_TOTAL", "1"}}) == "4/5");
  CHECK(shard_from("auto", slurm(0, 0, 3, 4)) == "0/4");
  CHECK(shard_from("auto", slurm(8, 5, 8, 4)) == "3/4");
  CHECK(shard_from("auto", slurm(30, 10, 40, 4)) == "2/4");
  CHECK(shard_from("auto", slurm(7, 7, 7, 1)) == "0/1");

  for (const char* bad : {"", "1", "a/2", "-1/2", "1/2/3", "1/ 2", "auto/0", "0/99999999999999999999999"})
    CHECK(contains(shard_from(bad), "takes I/N"));
  CHECK(contains(shard_from("3/3"), "count from 0"));
  CHECK(contains(shard_from("0/0"), "1 to 100000"));
  CHECK(contains(shard_from("auto", {{"CI_NODE_TOTAL", "1"}}), "no job of"));
  CHECK(contains(shard_from("auto", {{"CI_NODE_INDEX", "0"}}), "counts from 1"));
  CHECK(contains(shard_from("auto", {{"CI_NODE_INDEX", "1"}}), "CI_NODE_TOTAL is not set"));
  CHECK(contains(shard_from("auto", {{"JOB_COMPLETION_INDEX", "0"}}), "auto/N"));
  CHECK(contains(shard_from("auto", {{"JOB_COMPLETION_INDEX", "0"}, {"CI_NODE_INDEX", "1"}}), "both"));
  CHECK(contains(shard_from("auto", slurm(2, 1, 7, 3)), "evenly spaced"));
  CHECK(contains(shard_from("auto/3", slurm(0, 0, 3, 4)), "started 4 jobs"));
}

TEST_CASE("a cell stays with those that could be its controls") {
  Cells cells("abacd");
  CHECK(assign_shards(cells.plan().cells, 9, {}) == Numbers{0, 1, 0, 2, 3});
  CHECK(nonempty_shards(cells.plan(), 9, {}) == Numbers{0, 1, 2, 3});
  cells.fixtures[0].mutations[4].edits.push_back({"b", "guard", "gone"});
  cells.fixtures[0].mutations[2].command = "another";
  CHECK(assign_shards(cells.plan().cells, 9, {}) == Numbers{1, 0, 2, 3, 0});
}

TEST_CASE("timings balance the shards") {
  const Cells cells("abcd");
  CHECK(assign_shards(cells.plan().cells, 2, {}) == Numbers{0, 1, 0, 1});
  const Timings timings{.cells = {{"0", 1s}, {"1", 1s}, {"2", 9s}}};
  CHECK(assign_shards(cells.plan().cells, 2, timings) == Numbers{1, 1, 0, 1});
  CHECK(cells.plan({.shard = Shard{0, 2}, .timings = timings}).shard->assignment !=
        cells.plan({.shard = Shard{0, 2}}).shard->assignment);
}

TEST_CASE("any number of shards merge to every cell once, in order") {
  auto shards = Cells("abacdeb").reports(GENERATE(1U, 2U, 3U, 8U));
  std::ranges::reverse(shards);
  const Report whole = merge_shards(shards);
  std::string ids;
  for (const CellResult& cell : whole.cells) ids += cell.id;
  CHECK(ids == "0123456");
  CHECK_FALSE(whole.shard);
}

TEST_CASE("merge refuses all but the finished shards of one run") {
  const auto shards = Cells("abc").reports(3);
  const auto merge_with = [&](const std::function<void(Report&)>& change) {
    auto changed = shards;
    change(changed[1].report);
    return merge_shards(changed);
  };
  CHECK_THROWS_WITH(merge_shards({shards[0], shards[2]}), Has("missing: 1/3"));
  CHECK_THROWS_WITH(merge_shards({shards[0], shards[0], shards[2]}), Has("0/3 is repeated"));
  CHECK_THROWS_WITH(merge_with([](Report& r) { r.shard.reset(); }), Has("had no --shard"));
  CHECK_THROWS_WITH(merge_with([](Report& r) { r.shard->count = 4; }), Has("the other of 4"));
  CHECK_THROWS_WITH(merge_with([](Report& r) { r.revision = "abc"; }), Has("the other of abc"));
  CHECK_THROWS_WITH(merge_with([](Report& r) { r.suite_revision = "abc"; }), Has("the other that of abc"));
  CHECK_THROWS_WITH(merge_with([](Report& r) { r.gate.emplace(); }), Has("of a gate"));
  CHECK_THROWS_WITH(merge_with([](Report& r) { r.shard->assignment = "x"; }), Has("--timings"));
  CHECK_THROWS_WITH(merge_with([](Report& r) { r.cut = EarlyEnd::TreeMoved; }), Has("incomplete"));
  CHECK_THROWS_WITH(merge_with([](Report& r) { r.cells[0].verdict = Verdict::NotRun; }), Has("incomplete"));
  CHECK_THROWS_WITH(merge_with([](Report& r) { r.cells.clear(); }), Has("only 2 of"));
  CHECK_THROWS_WITH(merge_with([](Report& r) { r.cells[0].id = "0"; }), Has("not its own"));

  auto red = shards;
  red[1].report.cells[0].verdict = Verdict::NotRun;
  red[1].report.cells[0].reason = Reason::RedBaseline;
  CHECK(exit_code(merge_shards(red)) == ExitCode::RedBaseline);
}
