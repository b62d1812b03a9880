#include "runner/grade.hpp"

#include <csignal>

#include "testing/catch.hpp"

using namespace reproof;

namespace {

using Kind = Ending::Kind;

const Ending ok{};
const Ending failed{.status = {.code = 1}};

Trial trial(Ending suite, NamedCheck named, size_t marks = 3) {
  return {.suite = suite, .reading = {.named = named, .marks = marks}};
}

const Trial kill_trial = trial(failed, NamedCheck::Red, 2);
const Trial pass_trial = trial(ok, NamedCheck::Passed);
const Baseline green{.reading = {.named = NamedCheck::Passed, .marks = 3}};

std::string graded(const Observation& observation, const Baseline& baseline = green,
                   const Expectation& expectation = {"limit"}) {
  const Grade result = grade(baseline, observation, expectation);
  REQUIRE_FALSE(result.why.empty());
  return std::string(name_of(result.verdict)) + (result.reason == Reason::None ? "" : " ") +
         std::string(name_of(result.reason));
}

std::string graded(const Trial& only) { return graded(Observation{.trials = {only}}); }

}  // namespace

TEST_CASE("only a failing exit with the named check red is a kill") {
  CHECK(graded(kill_trial) == "KILLED");
  CHECK(graded(trial({.status = {.signal = SIGSEGV}}, NamedCheck::Red)) == "KILLED");
  for (const NamedCheck named :
       {NamedCheck::Unseen, NamedCheck::Passed, NamedCheck::Skipped, NamedCheck::Vanished}) {
    CHECK(graded(trial(failed, named)) == "WRONG-RED");
  }
}

TEST_CASE("a limit is never a kill, whoever enforces it") {
  CHECK(graded(trial({.kind = Kind::TimedOut}, NamedCheck::Red)) == "INCONCLUSIVE timeout");
  CHECK(graded(trial({.kind = Kind::OutOfMemory}, NamedCheck::Red)) == "INCONCLUSIVE memory");
  CHECK(graded(trial(failed, NamedCheck::TimedOut)) == "INCONCLUSIVE timeout");
  CHECK(graded(trial(failed, NamedCheck::OutOfMemory)) == "INCONCLUSIVE memory");
  CHECK(graded(trial(failed, NamedCheck::NotStarted)) == "INCONCLUSIVE unfinished");
  CHECK(graded(trial({.status = {.code = 137}}, NamedCheck::Vanished)) == "INCONCLUSIVE memory");
  CHECK(graded(Trial{.suite = failed, .reading = {.trouble = Trouble::Timeout}}) == "INCONCLUSIVE timeout");
}

TEST_CASE("a build that does not succeed decides the grade") {
  Trial unbuilt = kill_trial;
  unbuilt.build = failed;
  CHECK(graded(unbuilt) == "ERROR build-failed");
  unbuilt.build = {.kind = Kind::TimedOut};
  CHECK(graded(unbuilt) == "INCONCLUSIVE timeout");
}

TEST_CASE("exit 0 is a pass only if the whole suite passed") {
  for (const NamedCheck named : {NamedCheck::Red, NamedCheck::Vanished, NamedCheck::Skipped}) {
    CHECK(graded(trial(ok, named)) == "INCONCLUSIVE swallowed-exit");
  }
  Trial other_red = pass_trial;
  other_red.reading.red_checks = {"another"};
  CHECK(graded(other_red) == "INCONCLUSIVE swallowed-exit");
  CHECK(graded(trial(ok, NamedCheck::Passed, 2)) == "INCONCLUSIVE too-few-marks");
  CHECK(graded({.trials = {pass_trial}}, green, {"limit", 4}) == "INCONCLUSIVE too-few-marks");
  CHECK(graded({.trials = {pass_trial}}, green, {"limit", 3}) == "UNGRADABLE no-control");
}

TEST_CASE("a run without its completion marker is no evidence") {
  Trial cut = GENERATE(kill_trial, pass_trial);
  cut.reading.completed = false;
  CHECK(graded(cut) == "INCONCLUSIVE unfinished");
}

TEST_CASE("a pass needs evidence to be a survival") {
  CHECK(graded({.trials = {pass_trial}, .evidence = Evidence::ControlFile}) == "SURVIVED control-file");
  CHECK(graded({.trials = {pass_trial}, .evidence = Evidence::ControlLine}) == "SURVIVED control-line");
}

TEST_CASE("repeats must agree") {
  const Grade mixed = grade(green, {.trials = {pass_trial, kill_trial, pass_trial}}, {"limit"});
  CHECK(mixed.reason == Reason::Flaky);
  CHECK(mixed.trial == 1);
  CHECK_THAT(mixed.why, Has("killed in 1 of 3 runs"));
  CHECK(graded({.trials = {kill_trial, kill_trial}}) == "KILLED");
  CHECK(graded({.trials = {kill_trial, trial({.kind = Kind::Cancelled}, NamedCheck::Red)}}) == "NOT-RUN");
}

TEST_CASE("what happened around a kill can void it") {
  CHECK(graded({.trials = {kill_trial}, .unsteady = "under load"}) == "INCONCLUSIVE flaky");
  CHECK(graded({.trials = {kill_trial}, .tree_moved = "a.c"}) == "INCONCLUSIVE tree-moved");
  CHECK(graded({.obstacle = Obstacle{Reason::RestoreFailed, "it failed"}, .trials = {kill_trial}}) ==
        "ERROR restore-failed");
  CHECK(graded({.trials = {kill_trial}}, {.failure = "exit 1"}) == "NOT-RUN red-baseline");
  CHECK(graded({.trials = {kill_trial}}, {.reading = {.named = NamedCheck::Red}}) == "NOT-RUN red-baseline");
  CHECK(graded({.trials = {kill_trial}}, {.reading = {.named = NamedCheck::Skipped}}) == "ERROR skipped");
  CHECK(graded(Observation{}) == "NOT-RUN");
}
