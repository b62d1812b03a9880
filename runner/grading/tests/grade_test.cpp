#include "runner/grading/grade.hpp"

#include <csignal>

#include "testing/catch.hpp"

using namespace reproof;

namespace {

using Kind = JobEnding::Kind;

const JobEnding ok{};
const JobEnding failed{.status = {.code = 1}};

Trial trial(const JobEnding& suite, NamedCheck named, size_t marks = 3) {
  return {.suite = suite, .checks = {.named = named, .marks = marks}};
}

const Trial kill_trial = trial(failed, NamedCheck::Red, 2);
const Trial pass_trial = trial(ok, NamedCheck::Passed);
const Baseline green{.checks = {.named = NamedCheck::Passed, .marks = 3}};

std::string graded(const Observation& observation, const Baseline& baseline = green,
                   const Expectation& expectation = {"limit"}) {
  const Grade result = grade(baseline, observation, expectation);
  REQUIRE_FALSE(result.why.empty());
  return std::string(name_of(result.verdict)) + (result.reason == Reason::None ? "" : " ") +
         std::string(name_of(result.reason));
}

std::string graded(const Trial& only) { return graded(Observation{.trials = {only}}); }

const Expectation any_check{.any_check = true};

Trial red_elsewhere(const JobEnding& suite) { return {.suite = suite, .checks = {.red_checks = {"other"}}}; }

std::string graded_generated(const Trial& only) { return graded({.trials = {only}}, green, any_check); }

std::string why_generated(const Trial& only) {
  const Grade result = grade(green, {.trials = {only}}, any_check);
  return std::string(name_of(result.verdict)) + ": " + result.why;
}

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
  CHECK(graded(Trial{.suite = failed, .checks = {.infra_failure = InfraFailure::Timeout}}) ==
        "INCONCLUSIVE timeout");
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
  other_red.checks.red_checks = {"another"};
  CHECK(graded(other_red) == "INCONCLUSIVE swallowed-exit");
  CHECK(graded(trial(ok, NamedCheck::Passed, 2)) == "INCONCLUSIVE too-few-marks");
  CHECK(graded({.trials = {pass_trial}}, green, {"limit", 4}) == "INCONCLUSIVE too-few-marks");
  CHECK(graded({.trials = {pass_trial}}, green, {"limit", 3}) == "UNGRADABLE no-control");
}

TEST_CASE("a run without its completion marker is no evidence") {
  Trial cut = GENERATE(kill_trial, pass_trial);
  cut.checks.completed = false;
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
  CHECK(graded({.trials = {kill_trial}}, {.checks = {.named = NamedCheck::Red}}) == "NOT-RUN red-baseline");
  CHECK(graded({.trials = {kill_trial}}, {.checks = {.named = NamedCheck::Skipped}}) == "ERROR skipped");
  CHECK(graded(Observation{}) == "NOT-RUN");
}

TEST_CASE("a named check that hit a limit at baseline cannot kill") {
  const NamedCheck named = GENERATE(NamedCheck::TimedOut, NamedCheck::OutOfMemory, NamedCheck::NotStarted);
  CHECK(graded({.trials = {kill_trial}}, {.checks = {.named = named}}) == "NOT-RUN red-baseline");
}

TEST_CASE("SIGKILL is a lack of memory, unless the named check was red first") {
  const JobEnding killed =
      GENERATE(JobEnding{.status = {.signal = SIGKILL}}, JobEnding{.status = {.code = 137}});
  CHECK(graded(trial(killed, NamedCheck::Vanished)) == "INCONCLUSIVE memory");
  CHECK(graded(trial(killed, NamedCheck::Red)) == "KILLED");
}

TEST_CASE("a probe decides between a survivor and unreached code") {
  CHECK(graded({.trials = {pass_trial}, .reach = Reach::Never}) == "UNREACHED");
  CHECK(graded({.trials = {pass_trial}, .reach = Reach::Reached}) == "SURVIVED reached");
  CHECK(graded({.reach = Reach::Never}) == "UNREACHED");
  CHECK(graded({.reach = Reach::NeverDiffered, .missing_input = "never 10"}) == "SURVIVED never-differed");
  CHECK(graded({.reach = Reach::Reached}) == "NOT-RUN");
}

TEST_CASE("a suppressed mutant is not graded") {
  CHECK(graded({.trials = {kill_trial}}, green, {.ignored = true}) == "IGNORED");
}

TEST_CASE("a generated mutant is killed by any red check or crash") {
  CHECK(why_generated(red_elsewhere(failed)) == "KILLED: red at \"other\"");
  CHECK(why_generated({.suite = failed}) == "KILLED: the suite failed (exit 1)");
  for (const ExitStatus crash : {ExitStatus{.signal = SIGSEGV}, ExitStatus{.code = 128 + SIGSEGV}})
    CHECK_THAT(why_generated({.suite = {.status = crash}}), Has("KILLED: the suite crashed with signal 11"));
  for (const int code : {128, 128 + SIGRTMIN})
    CHECK_THAT(why_generated({.suite = {.status = {.code = code}}}), Has("KILLED: the suite failed (exit"));
}

TEST_CASE("a suite that could not start kills no generated mutant") {
  for (const int code : {126, 127})
    CHECK(graded_generated({.suite = {.status = {.code = code}}}) == "INCONCLUSIVE unfinished");
  CHECK(graded_generated({.suite = failed, .checks = {.infra_failure = InfraFailure::NotStarted}}) ==
        "INCONCLUSIVE unfinished");
}

TEST_CASE("only a generated mutant is killed by a check that failed before a hang") {
  Trial hung = red_elsewhere({.kind = Kind::TimedOut});
  CHECK(graded_generated(hung) == "INCONCLUSIVE timeout");
  hung.failed_before_stop = true;
  CHECK(graded_generated(hung) == "KILLED");
  CHECK(graded(hung) == "INCONCLUSIVE timeout");
  hung.missed = true;
  CHECK(graded_generated(hung) == "INCONCLUSIVE timeout");
  hung.missed = false;
  hung.suite.kind = Kind::Cancelled;
  CHECK(graded_generated(hung) == "NOT-RUN");
  CHECK(graded_generated({.suite = {.kind = Kind::StoppedAtFailure}}) == "INCONCLUSIVE unfinished");
}

TEST_CASE("a switched mutant that looped or never ran is no evidence") {
  CHECK(graded_generated({.suite = failed, .looped = true}) == "INCONCLUSIVE timeout");
  CHECK(graded_generated({.suite = {.kind = Kind::Cancelled}, .looped = true}) == "NOT-RUN");
  CHECK(why_generated({.suite = failed, .missed = true}) ==
        "INCONCLUSIVE: the suite failed in a run that never reached the mutant");
  CHECK(why_generated({.suite = ok, .missed = true}) ==
        "INCONCLUSIVE: the suite runs this code in some runs only");
}

TEST_CASE("a generated mutant needs a control on its own lines") {
  CHECK(graded({.trials = {pass_trial}, .evidence = Evidence::ControlFile}, green, any_check) ==
        "UNGRADABLE no-control");
  CHECK(graded({.trials = {pass_trial}, .evidence = Evidence::ControlLine}, green, any_check) ==
        "SURVIVED control-line");
}

TEST_CASE("a grade counts its runs, and points at a kill if there is one") {
  const auto of = [](std::vector<Trial> trials) {
    return grade(green, {.trials = std::move(trials)}, {"limit"});
  };
  CHECK(of({kill_trial}).why == "red at \"limit\"");
  CHECK(of({kill_trial, kill_trial}).why == "red at \"limit\" (2 of 2 runs)");
  CHECK(of({kill_trial, kill_trial}).kills == 2);
  CHECK(of({kill_trial, pass_trial}).why == "killed in 1 of 2 runs: one gave KILLED and another a pass");
  CHECK(of({kill_trial, pass_trial}).trial == 0);
  CHECK(of({pass_trial, trial(failed, NamedCheck::Passed)}).trial == 0);
}
