#include "relay/explore/director.hpp"
#include "relay/explore/tests/model.hpp"
#include "support/environment.hpp"
#include "support/number.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::explore;
using namespace reproof::explore::test;
using namespace std::chrono_literals;
using Kind = Operation::Kind;

namespace {

struct Shape {
  size_t actors = 3;
  size_t operations = 3;
  bool joins = false;
  bool blocks = false;
  size_t faults = 0;
};

Model random_model(std::uint64_t seed, const Shape& shape) {
  std::mt19937_64 random(seed);
  Model model{.random_names = random() % 2 == 0};
  const size_t keys = 1 + random() % 3;
  const bool staggered = random() % 2 == 0;
  for (size_t n = 2 + random() % (shape.actors - 1); model.actors.size() < n;) {
    Actor actor{.start = staggered ? 100ms * static_cast<int>(random() % 3) : 0ms};
    for (size_t count = 1 + random() % shape.operations; actor.operations.size() < count;) {
      Operation operation{static_cast<Kind>(random() % 5), random() % keys};
      if (operation.kind == Kind::Take && !shape.blocks) operation.kind = Kind::Get;
      if (shape.joins && !model.actors.empty() && random() % 4 == 0)
        operation.after = random() % model.actors.size();
      actor.operations.push_back(operation);
    }
    model.actors.push_back(actor);
  }
  return model;
}

struct Searched {
  std::set<State> outcomes;
  size_t runs = 0;
  bool exhausted = false;
};

Searched search_all(const Model& model, size_t faults = 0, size_t jobs = 1, size_t most_runs = 20'000) {
  Search search(
      {.faults = faults == 0 ? std::vector<Fault>() : std::vector{Fault::LostRequest, Fault::LostReply},
       .max_faults = faults});
  Searched searched;
  while (searched.runs < most_runs) {
    std::vector<Search::Attempt> attempts;
    for (std::optional<Search::Attempt> next; attempts.size() < jobs && (next = search.next());)
      attempts.push_back(*next);
    if (attempts.empty()) break;
    for (const Search::Attempt& attempt : attempts) {
      const Simulated run = simulate(model, attempt.schedule);
      // Random runs must not hide what the systematic ones miss.
      if (attempt.kind != Search::Attempt::Kind::Random || model.pooled) searched.outcomes.insert(run.state);
      search.record(attempt, run.trace);
      ++searched.runs;
    }
  }
  searched.exhausted = search.exhausted();
  return searched;
}

void check_against_brute_force(const Shape& shape) {
  const std::uint64_t models = whole_number(environment_variable("REPROOF_MODELS")).value_or(200);
  std::uint64_t doubtful = 0;
  for (std::uint64_t seed = 0; seed < models; ++seed) {
    const Model model = random_model(seed, shape);
    const Searched searched = search_all(model, shape.faults, 1 + seed % 3);
    const std::set<State> expected = all_outcomes(model, shape.faults);
    CAPTURE(seed, searched.runs, searched.outcomes.size(), expected.size());
    CHECK((searched.outcomes == expected));
    if (!searched.exhausted) ++doubtful;
  }
  // Clients that look alike may be taken for each other, and the search then claims less.
  CHECK(doubtful <= models / 50);
}

}  // namespace

TEST_CASE("the search reaches every outcome that brute force reaches") { check_against_brute_force({}); }

TEST_CASE("it does so when clients wait for each other unseen") {
  check_against_brute_force({.actors = 4, .operations = 2, .joins = true});
}

TEST_CASE("it does so when requests block in the server") { check_against_brute_force({.blocks = true}); }

TEST_CASE("it does so with lost requests and replies") {
  check_against_brute_force({.actors = 3, .operations = 2, .joins = true, .faults = 1});
  check_against_brute_force({.actors = 2, .operations = 2, .faults = 2});
}

TEST_CASE("requests on different keys, and reads, need no second order") {
  Model model;
  for (size_t key = 0; key < 3; ++key) model.actors.push_back({std::vector(4, Operation{Kind::Set, key})});
  CHECK(search_all(model).runs == 2);
  model.actors.assign(3, {std::vector(4, Operation{Kind::Get})});
  CHECK(search_all(model).runs == 2);
}

TEST_CASE("each order of conflicting requests is run once") {
  const Model model{.actors = std::vector(2, Actor{std::vector(2, Operation{Kind::Increment})})};
  const Searched searched = search_all(model);
  CHECK(searched.outcomes.size() == 6);
  CHECK(searched.runs == 1 + 6);
}

TEST_CASE(
    "clients that take turns on a pool's one connection are told apart, and nothing is claimed exhausted") {
  Model model{.pooled = true};
  for (const Duration start : {0ms, 100ms}) model.actors.push_back({{{Kind::Get}, {Kind::Set}}, start});
  REQUIRE(simulate(model, {}).trace.steps.back().connection == 1);
  const Searched searched = search_all(model, 0, 1, 20);
  CHECK((searched.outcomes == all_outcomes(model, 0)));
  CHECK_FALSE(searched.exhausted);
}

TEST_CASE("on a crowded machine, a request without a reply gets longer to act") {
  Director director({}, {}, 3);
  const Request publish{.footprint = Footprint::writing_any(), .has_reply = false};
  relay::Moment moment{relay::Time()};
  for (const std::uint64_t client : {1U, 2U}) director.arrive(client, client, publish, moment.now);
  CHECK(director.advance(moment).size() == 1);
  CHECK((moment.wake == moment.now + 60ms));
}

TEST_CASE("a pattern has a star for each run of words that may be random") {
  const Calibration calibration{.steady_words = {"lock", "a", "FROM", "t"}};
  CHECK(calibration.pattern_of("SET lock:a") == "SET lock:a");
  CHECK(calibration.pattern_of("SET lock:-9f_3c-x-:a") == "SET lock:*:a");
  CHECK(calibration.pattern_of("SET lock:9f-3c==") == "SET lock:*");
  CHECK(calibration.pattern_of("SELECT * FROM t_17") == "SELECT * FROM t_*");
}
