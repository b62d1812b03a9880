// State that one run leaves for the next must not decide a verdict.

#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

constexpr const char* fail_limit = "{ echo '  FAIL limit'; exit 1; }\n";

}  // namespace

TEST_CASE("a check that fails on state outside the project cannot kill") {
  const SampleProject project(
      Files{{"suite.sh", std::string("mkdir $OUTSIDE/row || ") + fail_limit + suite_sh}});
  project.fixture({harmless_edit});
  CHECK(project.run({"--isolation", GENERATE(from_range(isolation_modes()))}).grades() ==
        Words{"INCONCLUSIVE flaky"});
}

TEST_CASE("what one mutant leaves outside the project kills no later one, with any number of jobs") {
  if (!overlays_work()) return;
  const SampleProject project;
  // The mutants wait until the opening runs with no mutant are over.
  const std::string mutant = "[ -e $OUTSIDE/left ] || sleep 0.5; touch $OUTSIDE/left";
  project.fixture({injecting(mutant), injecting(mutant + "; :"), injecting(mutant + "; true")},
                  {{"command", json_string(std::string(". ./rules.sh; [ -e $OUTSIDE/left ] && ") +
                                           fail_limit + "sh suite.sh")}});
  CHECK(project.run({GENERATE("-j1", "-j2", "-j3"), "--timeout", "10m"}).grades() ==
        Words(3, "INCONCLUSIVE flaky"));
}

TEST_CASE("in place, what one mutant leaves does not kill the next") {
  const SampleProject project(Files{{"suite.sh", std::string("rmdir db && ") + fail_limit + suite_sh}});
  project.fixture({injecting("mkdir db; admit() { true; }"), harmless_edit});
  CHECK(project.run({"--isolation", "in-place"}).grades() == Words{"KILLED", "SURVIVED control-line"});
}

TEST_CASE("a check that fails beside a spinning mutant is tried again alone") {
  if (!overlays_work()) return;
  const SampleProject project;
  const std::string spin = "flock $OUTSIDE/cpu sh -c 'touch $OUTSIDE/spun; sleep 600'";
  const std::string suffer =
      "until [ -e $OUTSIDE/spun ]; do sleep 0.01; done; flock -n $OUTSIDE/cpu true || ";
  project.fixture({injecting(spin), injecting(suffer + fail_limit)});
  CHECK(project.run({"-j4", "--timeout", "2s"}).grades() ==
        Words{"INCONCLUSIVE timeout", "UNGRADABLE no-control"});
}

TEST_CASE("a deadline that cuts the closing unmutated run is reported") {
  const SampleProject project(Files{{"suite.sh", "[ -e $OUTSIDE/mutated ] && sleep 600\n" + suite_sh}});
  project.fixture({injecting("touch $OUTSIDE/mutated; admit() { true; }")});
  const Outcome outcome = project.run({"--budget", "3s", "--timeout", "10m"});
  CHECK(outcome.code() == 5);
  CHECK(outcome.at("/complete") == "false");
}

TEST_CASE("a deadline that cuts the closing run of parallel cells is reported") {
  if (!overlays_work()) return;
  const SampleProject project(Files{
      {"suite.sh", ". ./rules.sh; [ -z \"$mutant\" -a -e $OUTSIDE/mutated ] && sleep 600\n" + suite_sh}});
  const std::string mutant = "mutant=1; sleep 0.3; touch $OUTSIDE/mutated; admit() { true; }";
  project.fixture({injecting(mutant), injecting(mutant + "; :")});
  CHECK(project.run({"-j2", "--budget", "4s", "--timeout", "10m"}).code() == 5);
}

TEST_CASE("a results file that holds anything else is never deleted") {
  const SampleProject project(Files{{"pom.xml", "<?xml version='1.0'?>\n<project/>"}});
  project.fixture({breaks_limit}, {{"junit", json_string("pom.xml")}});
  const Outcome outcome = project.run({"--isolation", "in-place"});
  CHECK(outcome.code() == 2);
  CHECK_THAT(outcome.text, Has("pom.xml, which holds no JUnit results"));
  CHECK(fs::exists(project.root / "pom.xml"));
}

TEST_CASE("a report never replaces a fixture") {
  const SampleProject project;
  project.fixture({breaks_limit});
  fs::copy_file(project.root / "a.mutations.json", project.root / "cells.json");
  const std::string file = GENERATE("a.mutations.json", "cells.json");
  const Outcome outcome = project.reproof({"run", "--json", file});
  CHECK(outcome.code() == 2);
  CHECK_THAT(project.read(file), Has("expectRed"));
}
