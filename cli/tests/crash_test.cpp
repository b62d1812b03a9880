// Runs that are ended from outside while a mutant is in place.

#include <csignal>

#include "support/process_tree.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// A make project whose run hangs once the mutant of `a.c` is built.
struct HungRun {
  explicit HungRun(const std::string& mode = "in-place", const std::string& prepare = "true",
                   const std::string& before_hanging = "true") {
    const std::string hang =
        before_hanging + "; flock $OUTSIDE/alive sh -c 'touch $OUTSIDE/active; sleep 600'";
    project.fixture({breaks_a},
                    {{"build", "\"make\""}, {"command", json_string("out/t || { " + hang + "; }")}});
    project.commit();
    REQUIRE(project.sh("make && " + prepare) == 0);
    runner.emplace(
        project.command({"run", "--isolation", mode, "--timeout", "10m", "--json", project.report_file()}));
    REQUIRE(eventually([&] { return fs::exists(project.outside / "active"); }));
  }

  void kill_everything() {
    kill_everything_under(runner->pid());
    runner->wait();
    REQUIRE(eventually([&] { return !project.has_live_process(); }));
    REQUIRE(contains(project.read("a.c"), "999"));
  }

  [[nodiscard]] bool is_clean() const {
    return project.read("a.c") == original && !project.has_live_process() && !fs::exists(journal) &&
           project.sh("out/t && make -q") == 0;
  }

  SampleProject project{make_sources()};
  std::string original = project.read("a.c");
  fs::path journal = project.root / ".git/reproof/journal";
  std::optional<Process> runner;
};

}  // namespace

TEST_CASE("a signal ends the run with a report and a clean tree") {
  HungRun run(GENERATE(from_range(isolation_modes())));
  const int signal = GENERATE(SIGTERM, SIGINT, SIGHUP);
  run.runner->signal(signal);
  const Outcome outcome = run.project.outcome(run.runner->wait());
  CHECK(outcome.status.signal == signal);
  CHECK(outcome.grades() == Words{"NOT-RUN"});
  CHECK(run.project.read("a.c") == run.original);
  CHECK_FALSE(run.project.has_live_process());
  CHECK(eventually([&] { return run.is_clean(); }));
}

TEST_CASE("SIGKILL of the runner's group leaves nothing") {
  HungRun run(GENERATE(from_range(isolation_modes())));
  run.runner->signal_group(SIGKILL);
  CHECK(eventually([&] { return run.is_clean() && fs::is_empty(run.project.temporary); }));
}

TEST_CASE("the guardian restores a tree without git whose suite removed the journal") {
  HungRun run("in-place", "rm -rf .git", "rm -rf .reproof");
  run.runner->signal(SIGKILL);
  CHECK(eventually([&] { return run.is_clean(); }));
}

TEST_CASE("the runner restores the file when its guardian is killed") {
  HungRun run;
  ::kill(children_of(run.runner->pid()).at(0), SIGKILL);
  CHECK(run.runner->wait().code == 3);
  CHECK(run.project.read("a.c") == run.original);
  CHECK(eventually([&] { return !run.project.has_live_process(); }));
  CHECK(run.project.reproof({"recover"}).code() == 0);
  CHECK(run.is_clean());
}

TEST_CASE("recovery ends a suite that outlived both runner and guardian") {
  HungRun run;
  const pid_t guardian = children_of(run.runner->pid()).at(0);
  run.runner->signal(SIGSTOP);
  ::kill(guardian, SIGKILL);
  run.runner->signal(SIGKILL);
  run.runner->wait();
  REQUIRE(run.project.has_live_process());
  CHECK(run.project.reproof({"recover"}).code() == 0);
  CHECK(run.is_clean());
}

TEST_CASE("after everything is killed, the next command restores and rebuilds") {
  HungRun run("in-place", "true", "git clean -fdxq -e out");
  run.kill_everything();
  CHECK_THAT(run.project.reproof({"doctor"}).text, Has("reproof recover"));
  const Words command = GENERATE(Words{"recover"}, Words{"run", "--recover"},
                                 Words{"run", "--file", "rules.sh", "--find", "gt 10", "--replace", "gt 99",
                                       "--expect-red", "limit", "--command", "sh suite.sh"});
  const Outcome outcome = run.project.reproof(command);
  CHECK(outcome.code() == 0);
  CHECK_THAT(outcome.text, Has("restored a.c") && Has("rebuilt with: make"));
  CHECK(run.is_clean());
  CHECK(fs::is_empty(run.project.temporary));
  CHECK_THAT(run.project.reproof({"recover"}).text, Has("nothing to recover"));
}

TEST_CASE("a checkout that was moved still recovers") {
  HungRun run;
  run.kill_everything();
  fs::rename(run.project.root, run.project.outside / "moved");
  fs::create_directory(run.project.root);
  CHECK(run.project.reproof({"recover", "--cwd", "../outside/moved"}).code() == 0);
  CHECK(read_file(run.project.outside / "moved/a.c") == run.original);
}

TEST_CASE("recovery never overwrites an edit made since") {
  HungRun run;
  run.kill_everything();
  const std::string edited = run.project.read("a.c") + "/* mine */\n";
  run.project.write("a.c", edited);
  for (const char* command : {"recover", "run"}) {
    const Outcome outcome = run.project.reproof({command});
    CHECK(outcome.code() == 3);
    CHECK_THAT(outcome.text, Has("a.c was edited") && Has("--discard"));
  }
  CHECK(run.project.read(".git/reproof/originals/a.c") == run.original);
  CHECK(run.project.reproof({"recover", "--discard"}).code() == 0);
  CHECK(run.project.read("a.c") == edited);
  CHECK_FALSE(fs::exists(run.journal));
}

TEST_CASE("an edit made while the mutant runs is kept, and stops the run") {
  const SampleProject project;
  project.fixture({injecting("touch $OUTSIDE/active; until [ -e $OUTSIDE/go ]; do sleep 0.01; done")});
  Process runner(project.command(
      {"run", "--isolation", "in-place", "--timeout", "1m", "--json", project.report_file()}));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "active"); }));
  REQUIRE(project.sh("echo '# mine' >> rules.sh && touch $OUTSIDE/go") == 0);
  const Outcome outcome = project.outcome(runner.wait());
  CHECK(outcome.code() == 3);
  CHECK(outcome.grades() == Words{"INCONCLUSIVE tree-moved"});
  CHECK_THAT(project.read("rules.sh"), Has("\n# mine\n"));
  CHECK(project.reproof({"recover"}).code() == 3);
}

TEST_CASE("a tracked file that the mutant of a killed run overwrote is put back") {
  HungRun run("in-place", "true", "echo broken > t.c; rm b.c");
  const bool guardian_dies = GENERATE(false, true);
  if (guardian_dies) {
    run.kill_everything();
    CHECK_THAT(run.project.reproof({"recover"}).text, Has("put back 2 paths"));
    CHECK(run.project.read(".git/reproof/displaced/t.c") == "broken\n");
  } else {
    run.runner->signal(SIGKILL);
  }
  CHECK(eventually([&] { return run.is_clean(); }));
  CHECK(run.project.sh("git diff --quiet") == 0);
}

TEST_CASE("a damaged journal is never acted on") {
  HungRun run;
  run.kill_everything();
  const std::string mutant = run.project.read("a.c");
  write_file(run.journal, replace_all(read_file(run.journal), "n > 10", "n > 77"));
  const Outcome outcome = run.project.reproof({"recover"});
  CHECK(outcome.code() == 3);
  CHECK_THAT(outcome.text, Has("is damaged"));
  CHECK(run.project.reproof({"recover", "--discard"}).code() == 0);
  CHECK(run.project.read("a.c") == mutant);
}

TEST_CASE("a rebuild that fails keeps the journal until it can pass") {
  HungRun run;
  run.kill_everything();
  fs::rename(run.project.root / "Makefile", run.project.outside / "Makefile");
  CHECK(run.project.reproof({"recover"}).code() == 3);
  CHECK(run.project.read("a.c") == run.original);
  fs::rename(run.project.outside / "Makefile", run.project.root / "Makefile");
  CHECK(run.project.reproof({"recover"}).code() == 0);
  CHECK(run.is_clean());
}

TEST_CASE("a live run's tree is left alone") {
  const std::string mode = GENERATE(from_range(isolation_modes()));
  const HungRun run(mode);
  const std::string seen = run.project.read("a.c");
  CHECK(run.project.reproof({"run", "--isolation", "in-place"}).code() == 3);
  if (mode == "in-place") {
    CHECK(run.project.reproof({"run"}).code() == 3);
    CHECK(run.project.reproof({"recover"}).code() == 3);
  }
  CHECK(run.project.read("a.c") == seen);
  CHECK(run.project.has_live_process());
  run.runner->signal(SIGKILL);
  CHECK(run.project.reproof({"recover"}).code() == 0);
  CHECK(eventually([&] { return run.is_clean(); }));
}

TEST_CASE("check refuses sources that may hold a mutant") {
  HungRun run;
  run.kill_everything();
  const Outcome outcome = run.project.reproof({"check"});
  CHECK(outcome.code() == 3);
  CHECK_THAT(outcome.text, Has("reproof recover"));
}

TEST_CASE("recovering a copy of a live run's tree leaves that run alone") {
  const HungRun run;
  REQUIRE(run.project.sh("cp -a . $OUTSIDE/copy") == 0);
  CHECK(run.project.reproof({"recover", "--cwd", "../outside/copy"}).code() == 0);
  CHECK(read_file(run.project.outside / "copy/a.c") == run.original);
  CHECK(run.project.has_live_process());
  run.runner->signal(SIGKILL);
  CHECK(eventually([&] { return run.is_clean(); }));
}
