// Time and memory limits, and the processes that a cell leaves.

#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

TEST_CASE("no child outlives its cell") {
  const std::string mode = GENERATE(from_range(isolation_modes()));
  const std::string hold = "flock -s $OUTSIDE/alive sh -c 'touch $0/held; exec sleep 600' $OUTSIDE";
  const std::string child = GENERATE_COPY("setsid env -i " + hold + " >/dev/null 2>&1 &",
                                          "(trap '' TERM HUP; " + hold + ") &", "(setsid " + hold + " &) ;");
  INFO(mode << ": " << child);
  const SampleProject project;
  const std::string leave_child =
      child + " until [ -e $OUTSIDE/held ]; do sleep 0.01; done; rm $OUTSIDE/held";
  project.fixture(
      {injecting(leave_child + "; admit() { true; }"), injecting("flock -n $OUTSIDE/alive true || exit 9")});
  CHECK(project.run({"-j1", "--isolation", mode, "--timeout", "1m"}).grades() ==
        Words{"KILLED", "SURVIVED control-line"});
  CHECK_FALSE(project.has_live_process());
}

TEST_CASE("a timeout ends the whole tree, restores the file and is no kill") {
  const SampleProject project;
  project.fixture(
      {injecting(
          "echo '  FAIL limit'; trap '' TERM; setsid env -i flock $OUTSIDE/alive sleep 600 & sleep 600")},
      {{"timeoutMs", "1500"}});
  CHECK(project.run({"--isolation", GENERATE(from_range(isolation_modes()))}).grades() ==
        Words{"INCONCLUSIVE timeout"});
  CHECK_FALSE(project.has_live_process());
  CHECK(project.read("rules.sh") == rules_sh);
}

TEST_CASE("a process that the run did not start is left alone") {
  const SampleProject project;
  project.fixture({breaks_limit});
  // The shell's child becomes the runner's own child when the shell is replaced.
  Command command = project.command({"run", "--isolation", GENERATE(from_range(isolation_modes()))});
  command.argv.insert(command.argv.begin(),
                      {"sh", "-c", "exec 9>$OUTSIDE/alive; flock 9; sleep 600 & exec \"$@\" 9>&-", "sh"});
  Process runner(command);
  CHECK(runner.wait().success());
  CHECK(project.has_live_process());
}

TEST_CASE("the build and the suite have separate limits") {
  const SampleProject project;
  project.fixture({injecting("slow_build=1"), injecting("sleep 1.7; admit() { true; }")},
                  {{"build", json_string("! grep -q slow_build rules.sh || sleep 600")},
                   {"buildTimeoutMs", "1500"},
                   {"timeoutMs", "60000"},
                   {"outputs", "[]"}});
  const Outcome outcome = project.run({"-j1"});
  CHECK(outcome.grades() == Words{"INCONCLUSIVE timeout", "KILLED"});
  CHECK_THAT(outcome.text, Has("the build timed out"));
}

TEST_CASE("memoryMb bounds the sum over the process tree, and going over it is no kill") {
  const std::string hog = "python3 -c 'import time; x = b\"x\" * 60_000_000; time.sleep(600)' & ";
  const SampleProject project;
  project.fixture({injecting("echo '  FAIL limit'; " + hog + "setsid " + hog + hog + "wait"), breaks_limit},
                  {{"memoryMb", "150"}, {"timeoutMs", "60000"}});
  CHECK(project.run({"--isolation", GENERATE(from_range(isolation_modes()))}).grades() ==
        Words{"INCONCLUSIVE memory", "KILLED"});
}

TEST_CASE("a budget ends the run cleanly with the rest NOT-RUN") {
  const SampleProject project;
  project.fixture({breaks_limit, injecting("flock $OUTSIDE/alive sleep 600"), harmless_edit});
  const Outcome outcome = project.run(
      {"-j1", "--budget", "3s", "--timeout", "10m", "--isolation", GENERATE(from_range(isolation_modes()))});
  CHECK(outcome.code() == 5);
  CHECK(outcome.grades() == Words{"KILLED", "NOT-RUN", "NOT-RUN"});
  CHECK(outcome.at("/complete") == "false");
  CHECK(project.read("rules.sh") == rules_sh);
  CHECK_FALSE(project.has_live_process());
}

TEST_CASE("a deadline in the past runs nothing") {
  const SampleProject project;
  project.fixture({breaks_limit}, {{"command", "\"touch $OUTSIDE/ran\""}});
  const Outcome outcome = project.run({"--deadline", "1"});
  CHECK(outcome.code() == 5);
  CHECK(outcome.grades() == Words{"NOT-RUN"});
  CHECK_FALSE(fs::exists(project.outside / "ran"));
}
