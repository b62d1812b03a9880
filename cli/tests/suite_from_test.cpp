// Today's cells against an earlier revision's suite files.

#include <csignal>

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const SampleCell breaks_zero{"-eq 0", "-eq 77", "limit zero"};
const Keys shell_suite{{"suite", R"(["suite.sh"])"}};

/// HEAD's suite lacks the check "limit zero". The work tree's has it.
struct NewCheck : SampleProject {
  explicit NewCheck(const std::string& old_suite = replace_all(suite_sh,
                                                               "! admit 0; report $? \"limit zero\"\n", ""))
      : SampleProject({{"suite.sh", old_suite}}) {
    commit();
    write("suite.sh", suite_sh);
  }

  [[nodiscard]] Outcome against_head(const std::string& mode = "auto") const {
    return run({"--suite-from", "HEAD", "--isolation", mode});
  }
};

/// A built make project. HEAD's `t.c` has `old_text` in place of the work tree's `text`.
struct WarmBuild : SampleProject {
  WarmBuild(const std::string& text, const std::string& old_text, Keys keys = {})
      : SampleProject(make_sources()) {
    keys.insert({{"build", "\"make\""}, {"command", "\"out/t\""}, {"suite", "\"t.c\""}});
    fixture({breaks_a}, keys);
    write("t.c", replace_all(today, text, old_text));
    commit();
    write("t.c", today);
    REQUIRE(sh("make") == 0);
  }

  /// With no further build, the program is today's.
  [[nodiscard]] bool is_clean(const std::string& program = "out/t") const {
    return read("t.c") == today && sh("git diff --quiet a.c") == 0 &&
           !fs::exists(root / ".git/reproof/journal") && sh(program + " | grep -q 'b is' && " + program) == 0;
  }

  std::string today = read("t.c");
};

}  // namespace

TEST_CASE("a cell survives the old suite and is killed by the new one") {
  const std::string mode = GENERATE(from_range(isolation_modes()));
  const NewCheck project;
  project.fixture({breaks_limit, breaks_zero}, {{"suite", "\"suite.sh\""}, {"minTicks", "3"}});
  const Outcome old = project.against_head(mode);
  CHECK(old.grades() == Words{"KILLED", "SURVIVED control-file"});
  CHECK(old.code() == 1);
  CHECK(project.sh("test $(git rev-parse HEAD) = " + old.at("/suiteRevision")) == 0);
  CHECK(contains(old.text, old.at("/suiteRevision").substr(0, 12)));
  CHECK(contains(old.text, old.at("/suiteRevision").substr(0, 12) + " reports no check \"limit zero\""));
  CHECK(contains(old.at("/cells/1/rerun"), "--suite-from HEAD"));
  CHECK(project.read("suite.sh") == suite_sh);
  CHECK(project.run({"--isolation", mode}).grades() == Words{"KILLED", "KILLED"});
}

TEST_CASE("a suite file that is new holds no test, and its marker is not required") {
  const NewCheck project(suite_sh + "\n");
  project.write("more/new.sh", ". ./rules.sh; [ $unused = 1 ] || { echo FAIL new; exit 1; }; echo the end\n");
  project.fixture({breaks_limit, {"unused=1", "unused=22", "new"}},
                  {{"suite", R"(["suite.sh", "more"])"},
                   {"completionMarker", "\"the end\""},
                   {"command", "\"sh suite.sh && sh more/new.sh\""}});
  CHECK(project.against_head("in-place").grades() == Words{"KILLED", "SURVIVED control-file"});
  CHECK(contains(project.read("more/new.sh"), "FAIL new"));
}

TEST_CASE("a cell that cannot meet the old suite is an error, not a verdict") {
  const NewCheck project;
  SECTION("its target is a suite file that differs") {
    project.fixture({{"admit 3", "admit 33", "small", "suite.sh"}, breaks_limit}, shell_suite);
    CHECK(project.against_head().grades() == Words{"ERROR fixture", "KILLED"});
  }
  SECTION("no suite file is that old") {
    project.write("new.sh", suite_sh);
    project.fixture({breaks_limit}, {{"suite", "\"new.sh\""}, {"command", "\"sh new.sh\""}});
    CHECK(project.against_head().grades() == Words{"ERROR fixture"});
  }
  SECTION("a file of the old suite is gone") {
    project.write("old.sh", "true\n");
    project.fixture({breaks_limit}, {{"suite", R"(["suite.sh", "old.sh"])"}});
    project.commit();
    fs::remove(project.root / "old.sh");
    project.fixture({breaks_limit}, shell_suite);
    CHECK(contains(project.against_head().at("/cells/0/why"), "old.sh"));
  }
  SECTION("its fixture has no suite") {
    project.fixture({breaks_limit});
    CHECK(project.against_head().code() == 2);
    fs::rename(project.root / "a.mutations.json", project.root / "b.mutations.json");
    project.fixture({breaks_limit}, shell_suite);
    CHECK(project.against_head().grades() == Words{"KILLED", "ERROR fixture"});
    CHECK(project.run({"--suite-from", "nowhere"}).code() == 2);
  }
}

TEST_CASE("a warm build is rebuilt for the old suite, and again for today's") {
  const std::string mode = GENERATE(from_range(isolation_modes()));
  const Keys keys =
      GENERATE(Keys{}, Keys{{"build", "\"true\""}, {"command", "\"make && out/t\""}, {"outputs", "[]"}});
  const WarmBuild project("b is %d\\n%s limit", "b as %d\\n%s older", keys);
  CHECK(project.run({"--suite-from", "HEAD", "--isolation", mode}).grades() == Words{"WRONG-RED"});
  CHECK(project.is_clean());
  CHECK(project.sh("make -q") == 0);
}

TEST_CASE("an old suite that does not build is a red baseline") {
  const WarmBuild project("int main", "nonsense main");
  const Outcome outcome =
      project.run({"--suite-from", "HEAD", "--isolation", GENERATE(from_range(isolation_modes()))});
  CHECK(outcome.code() == 4);
  CHECK(contains(outcome.text, "with the suite files of"));
  CHECK(project.is_clean());
}

TEST_CASE("the old suite never stays in a build folder outside the project") {
  if (!overlays_work()) return;
  const WarmBuild project("b is", "b as",
                          {{"build", "\"make O=$OUTSIDE/o\""}, {"command", "\"$OUTSIDE/o/t\""}});
  static_cast<void>(project.run({"--suite-from", "HEAD", "--isolation", GENERATE("auto", "overlay")}));
  CHECK(project.is_clean("$OUTSIDE/o/t"));
}

TEST_CASE("today's suite comes back after SIGKILL") {
  const WarmBuild project(
      "b is", "b as",
      {{"command", json_string("out/t || flock $OUTSIDE/alive sh -c 'touch $OUTSIDE/active; sleep 600'")}});
  Process runner(
      project.command({"run", "--suite-from", "HEAD", "--isolation", "in-place", "--timeout", "10m"}));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "active"); }));
  REQUIRE(contains(project.read("t.c"), "b as"));
  SECTION("by the guardian") { runner.signal(SIGKILL); }
  SECTION("by the journal") {
    kill_everything_under(runner.pid());
    runner.wait();
    REQUIRE(eventually([&] { return !project.has_live_process(); }));
    CHECK(project.reproof({"recover"}).code() == 0);
  }
  CHECK(eventually([&] { return project.is_clean(); }));
}

TEST_CASE("a suite file that is rewritten under the run stops it") {
  const NewCheck project;
  project.write("today.sh", suite_sh);
  project.fixture({breaks_zero},
                  {{"suite", "\"suite.sh\""}, {"command", "\"sh suite.sh && cp today.sh suite.sh\""}});
  const Outcome outcome = project.against_head("in-place");
  CHECK(outcome.code() == 3);
  CHECK(outcome.grades() == Words{"NOT-RUN"});
}
