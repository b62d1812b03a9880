#include "relay/explore/tests/model.hpp"
#include "testing/catch.hpp"

using namespace reproof::explore;
using namespace reproof::explore::test;
using namespace std::chrono_literals;
using Kind = Operation::Kind;
using Lines = std::vector<std::string>;

namespace {

using Check = std::function<bool(const Simulated&)>;

Model staggered(size_t actors, const std::vector<Operation>& operations) {
  Model model;
  while (model.actors.size() < actors)
    model.actors.push_back({operations, 100ms * static_cast<int>(model.actors.size())});
  return model;
}

Model racy() { return staggered(2, {{Kind::Get}, {Kind::Set}}); }
Model atomic() { return staggered(2, {{Kind::Increment}}); }

bool counts_two(const Simulated& run) { return run.state[0][0] == 2; }

RunSchedules runs_of(const Model& model, const Check& passes) {
  return [=](const std::vector<Schedule>& schedules) {
    std::vector<RunResult> results;
    for (const Schedule& schedule : schedules) {
      const Simulated run = simulate(model, schedule);
      results.push_back(passes(run) ? RunResult{run.trace} : RunResult{run.trace, "exit 1", {"counted"}});
    }
    return results;
  };
}

}  // namespace

TEST_CASE("a lost update is found, shown and replayed") {
  Model model = racy();
  model.pooled = GENERATE(false, true);
  model.random_names = GENERATE(false, true);
  const Exploration found = search_for_failure({}, runs_of(model, counts_two));
  REQUIRE(found.outcome == Outcome::Found);
  CHECK(found.runs <= 4);
  CHECK(found.finding->red_checks == Lines{"counted"});
  if (!model.random_names) {
    CHECK(step_lines(found.finding->failing) == Lines{"client 1  GET a",
                                                      "client 2  GET a      moved ahead of client 1's SET",
                                                      "client 1  SET a", "client 2  SET a"});
    CHECK(step_lines(found.finding->passing) ==
          Lines{"client 1  GET a", "client 1  SET a", "client 2  GET a", "client 2  SET a"});
  }
  const Reproduction& saved = found.finding->reproduction;
  CHECK(replay_failure(saved, runs_of(model, counts_two)).outcome == Outcome::Found);
  CHECK(replay_failure(saved, runs_of(atomic(), counts_two)).outcome == Outcome::Diverged);
  CHECK(replay_failure(saved, runs_of(model, [](const Simulated&) { return true; })).outcome ==
        Outcome::NoneFound);
  CHECK(replay_failure(saved, runs_of(model, [](const Simulated&) { return false; })).outcome ==
        Outcome::RedBaseline);
}

TEST_CASE("clients that share one connection race too") {
  Model model = racy();
  model.multiplexed = true;
  const Exploration found = search_for_failure({}, runs_of(model, counts_two));
  REQUIRE(found.outcome == Outcome::Found);
  CHECK(found.runs == 3);
  CHECK(step_lines(found.finding->failing).at(1) ==
        "client 1  GET a      sent ahead of the SET on the same connection");
  CHECK(replay_failure(found.finding->reproduction, runs_of(model, counts_two)).outcome == Outcome::Found);

  const Exploration unchecked =
      search_for_failure({.runs = 20}, runs_of(model, [](const Simulated&) { return true; }));
  CHECK_FALSE(unchecked.exhausted);
  CHECK_THAT(unchecked.why, Has("share a connection"));
  const auto is_quick = [](const Simulated& run) { return run.longest_wait < 80ms; };
  CHECK(search_for_failure({.runs = 20}, runs_of(model, is_quick)).outcome == Outcome::NoneFound);

  model = atomic();
  model.multiplexed = true;
  CHECK(search_for_failure({}, runs_of(model, counts_two)).exhausted);
}

TEST_CASE("a race is found although the second run's holds end the test") {
  const RunSchedules run = runs_of(racy(), counts_two);
  const Exploration found = search_for_failure({}, [&](const std::vector<Schedule>& schedules) {
    const auto is_probed = [](const Entry& entry) { return entry.text == "GET*"; };
    if (std::ranges::none_of(schedules.front().entries, is_probed)) return run(schedules);
    return std::vector{RunResult{.trace = {.abandoned = true}, .failure = "exit 3"}};
  });
  CHECK(found.outcome == Outcome::Found);
}

TEST_CASE("a test that fails at random is hardly ever found") {
  std::mt19937 random(1);
  const auto by_chance = [&](const Simulated&) { return random() % 2 == 0; };
  int found = 0;
  for (int n = 0; n < 2000; ++n)
    found += search_for_failure({}, runs_of(atomic(), by_chance)).outcome == Outcome::Found ? 1 : 0;
  CHECK(found <= 4);
}

TEST_CASE("a finding is shrunk to the one change that it needs") {
  // The second run's holds interleave the two all along.
  Model model = staggered(
      2, {{Kind::Get}, {Kind::Increment, 1}, {Kind::Increment, 1}, {Kind::Increment, 1}, {Kind::Set}});
  model.actors[1].start = 5ms;
  const Exploration found = search_for_failure({}, runs_of(model, counts_two));
  REQUIRE(found.runs == 2);
  CHECK(std::ranges::count_if(found.finding.value().failing,
                              [](const ShownStep& step) { return !step.note.empty(); }) == 1);
}

TEST_CASE("only a search that ends by itself is exhausted") {
  CHECK(search_for_failure({}, runs_of(atomic(), counts_two)).exhausted);
  const Exploration cut = search_for_failure({.runs = 2}, runs_of(atomic(), counts_two));
  CHECK(cut.outcome == Outcome::NoneFound);
  CHECK_FALSE(cut.exhausted);
  CHECK(search_for_failure({.is_out_of_time = [] { return true; }}, runs_of(atomic(), counts_two)).runs == 1);
}

TEST_CASE("a lost reply shows a retry that counts twice, and a lost request does not") {
  const auto with = [](Fault fault) {
    return search_for_failure({.search = {.faults = {fault}}}, runs_of(atomic(), counts_two));
  };
  CHECK(with(Fault::LostRequest).exhausted);
  CHECK(step_lines(with(Fault::LostReply).finding.value().failing).front() ==
        "client 1  INCR a      the reply is lost");
}

TEST_CASE("a timeout that the holding caused is no finding, and leaves the search unexhausted") {
  const Exploration result =
      search_for_failure({}, runs_of(atomic(), [](const Simulated& run) { return run.longest_wait < 50ms; }));
  CHECK(result.outcome == Outcome::NoneFound);
  CHECK_FALSE(result.exhausted);
  CHECK_THAT(result.why, Has("was held"));
}

TEST_CASE("nor is a timeout that ends the test while its request is held") {
  const Exploration result = search_for_failure({}, [](const std::vector<Schedule>& schedules) {
    RunResult run{simulate(atomic(), schedules.front()).trace};
    std::vector<Step>& steps = run.trace.steps;
    if (steps.front().arrived + 50ms < steps.front().delivered ||
        steps.back().arrived + 50ms < steps.back().delivered) {
      run = {.trace = {.missed = 0, .abandoned = true}, .failure = "exit 3"};
    }
    return std::vector{run};
  });
  CHECK(result.outcome == Outcome::NoneFound);
  CHECK_FALSE(result.exhausted);
}

TEST_CASE("a test that fails by the count of its runs is flaky, whatever the pattern") {
  const int period = GENERATE(2, 3, 4, 5);
  const int reds = GENERATE(1, 2, 3, 100);
  int turn = 0;
  const auto by_turns = [&](const Simulated&) { return turn++ % (period + reds - 1) < period - 1; };
  CAPTURE(period, reds);
  CHECK(search_for_failure({}, runs_of(racy(), by_turns)).outcome == Outcome::Flaky);
}

TEST_CASE("a red plain run, and one without requests, end the search") {
  CHECK(search_for_failure({}, runs_of(racy(), [](const Simulated&) { return false; })).outcome ==
        Outcome::RedBaseline);
  CHECK(search_for_failure({}, runs_of({}, [](const Simulated&) { return true; })).outcome ==
        Outcome::NoTraffic);
}
