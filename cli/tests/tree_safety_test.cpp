// What mutants, users, full disks and other runs do to the real tree during a run.

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

constexpr const char* pause_sh = "touch $OUTSIDE/active; until [ -e $OUTSIDE/go ]; do sleep 0.01; done";

/// Calls `meanwhile` while the first cell, which pauses, runs.
Outcome run_around(const SampleProject& project, const std::string& mode,
                   const std::function<void()>& meanwhile) {
  Process runner(
      project.command({"run", "--isolation", mode, "--timeout", "2m", "--json", project.report_file()}));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "active"); }));
  meanwhile();
  write_file(project.outside / "go", "");
  return project.outcome(runner.wait());
}

}  // namespace

TEST_CASE("whatever a mutant does to tracked files is put back before the next cell") {
  const std::string damage =
      GENERATE("echo x > data/a", "rm -r data", "mv data gone", "chmod 0 data/a", "mv data/a data/b",
               "ln -sf b data/a", "ln data/a alias && echo x >> alias", "echo x >> rules.sh");
  const std::string mode = GENERATE(from_range(isolation_modes()));
  INFO(mode << ": " << damage);
  const SampleProject project(Files{{"data/a", "a"}, {"data/b", "b"}});
  project.fixture({injecting("{ " + damage + "; }; admit() { true; }"), harmless_edit},
                  {{"command", json_string("git diff --quiet -- data && sh suite.sh")}});
  project.commit();
  CHECK(project.run({"-j1", "--isolation", mode}).grades() == Words{"KILLED", "SURVIVED control-line"});
  CHECK(project.sh("git diff --quiet") == 0);
}

TEST_CASE("no tracked file is exempt from an edit during the run, even one that is undone") {
  const auto [file, content] = GENERATE(table<std::string, std::string>(
      {{"helper.sh", "x"}, {"golden.out", "x"}, {"expected.log", "x"}, {"empty", ""}}));
  const std::string mode = GENERATE(from_range(isolation_modes()));
  INFO(mode << ": " << file);
  const SampleProject project(Files{{file, content}});
  project.fixture({injecting(std::string(pause_sh) + "; admit() { true; }")});
  project.commit();
  const auto edit_and_undo = [&, file = file, content = content] {
    project.write(file, "edited");
    project.write(file, content);
  };
  CHECK(run_around(project, mode, edit_and_undo).grades() == Words{"INCONCLUSIVE tree-moved"});
}

TEST_CASE("in place, a tracked file that the suite itself rewrites is no edit") {
  const SampleProject project(Files{{"generated", "old"}});
  project.fixture({breaks_limit}, {{"command", "\"echo new > generated; sh suite.sh\""}});
  project.commit();
  CHECK(project.run({"--isolation", "in-place"}).grades() == Words{"KILLED"});
}

TEST_CASE("a trial's temporary files go with it") {
  const SampleProject project;
  project.fixture({injecting("mktemp -d; kill -9 $$")});
  CHECK(project.run({"--isolation", GENERATE(from_range(isolation_modes()))}).code() == 1);
  CHECK(fs::is_empty(project.temporary));
}

TEST_CASE("a lack of space is no kill, and its disk is named") {
  if (!overlays_work()) return;
  const auto [small, file] = GENERATE(
      table<std::string, std::string>({{"$TMPDIR", "$TMPDIR/f"}, {"$OUTSIDE/disk", "$OUTSIDE/disk/f"}}));
  const std::string mode = GENERATE(from_range(isolation_modes()));
  INFO(mode << ": " << file);
  // The suite cleans up, so the disk is full only for a moment.
  SampleProject project(
      Files{{"suite.sh", ". ./rules.sh; head -c ${size:-9} /dev/zero > " + file + "; code=$?; rm " + file +
                             "; [ $code = 0 ] || { echo '  FAIL limit'; exit 1; }\n" + suite_sh}});
  project.use_own_namespaces("mkdir -p " + small + " && mount -t tmpfs -o size=2m none " + small);
  project.fixture({injecting("size=3000000")});
  const Outcome outcome = project.run({"--isolation", mode});
  CHECK(outcome.grades() == Words{"INCONCLUSIVE disk"});
  CHECK_THAT(outcome.at("/cells/0/why"),
             Has((small == "$TMPDIR" ? project.temporary : project.outside / "disk").string()));
}

TEST_CASE("a TMPDIR that is full from the start is named") {
  if (!overlays_work()) return;
  SampleProject project;
  project.use_own_namespaces("mount -t tmpfs -o size=16k none $TMPDIR");
  project.fixture({breaks_limit});
  const Outcome outcome = project.run();
  CHECK(outcome.code() == 2);
  CHECK_THAT(outcome.text, Has("the disk of " + project.temporary.string() + " is full"));
}

TEST_CASE("in place, a mutant that fills the disk is still restored") {
  if (!overlays_work()) return;
  const std::string padding = "#" + std::string(30'000, '-') + "\n";
  SampleProject project(Files{{"rules.sh", rules_sh + padding}, {".gitignore", "debug\n"}});
  project.fixture({{padding, "head -c 3000000 /dev/zero > debug\n"}});
  project.use_own_namespaces(
      "mkdir $OUTSIDE/disk && mount -t tmpfs -o size=1m none $OUTSIDE/disk && cp -a . $OUTSIDE/disk && cd "
      "$OUTSIDE/disk && "
      "{ \"$@\"; cp rules.sh $OUTSIDE/after; set -- true; }");
  CHECK_THAT(project.run({"--isolation", "in-place"}).text, Has("[2/"));
  CHECK(read_file(project.outside / "after") == rules_sh + padding);
}

TEST_CASE("a run in place keeps out runs in the projects that hold its own or lie in it") {
  const SampleProject project(Files{{"inner/rules.sh", rules_sh}, {"inner/suite.sh", suite_sh}});
  REQUIRE(project.sh("git init -q inner") == 0);
  project.fixture({injecting(pause_sh)});
  fs::copy_file(project.root / "a.mutations.json", project.root / "inner/a.mutations.json");
  const auto [first, second] = GENERATE(table<std::string, std::string>({{".", "inner"}, {"inner", "."}}));
  const Process runner(
      project.command({"run", "--cwd", first, "--isolation", "in-place", "--timeout", "2m"}));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "active"); }));
  const Outcome outcome = project.run({"--cwd", second, "--isolation", GENERATE("auto", "in-place")});
  CHECK(outcome.code() == 3);
  CHECK_THAT(outcome.text, Has("another reproof run is using"));

  if (first != ".") return;
  kill_everything_under(runner.pid());
  CHECK(eventually(
      [&] { return contains(project.run({"--cwd", "inner"}).text, "run `reproof recover` there"); }));
}

TEST_CASE("in place, an edit of a file whose mode the suite sets is kept and noticed") {
  const SampleProject project(Files{{"helper.sh", "old"}});
  project.fixture({injecting(std::string("chmod +x helper.sh; ") + pause_sh + "; admit() { true; }")});
  project.commit();
  CHECK(run_around(project, "in-place", [&] { project.write("helper.sh", "edited"); }).grades() ==
        Words{"INCONCLUSIVE tree-moved"});
  CHECK(project.read("helper.sh") == "edited");
}

TEST_CASE("in place, what was built from a tracked file that a mutant's build rewrote is built again") {
  const SampleProject project(Files{{"copy.sh", rules_sh},
                                    {".gitignore", "built.sh\n"},
                                    {"Makefile", "built.sh: copy.sh\n\tcp $< $@\n"},
                                    {"suite.sh", ". ./built.sh" + suite_sh.substr(suite_sh.find('\n'))}});
  project.fixture({breaks_limit}, {{"build", "\"cmp -s rules.sh copy.sh || cp rules.sh copy.sh; make\""}});
  project.commit();
  CHECK(project.run({"--isolation", "in-place"}).grades() == Words{"KILLED"});
  CHECK(project.read("built.sh") == rules_sh);
}

TEST_CASE("in place, a tracked file above the project is put back too") {
  const SampleProject project(
      Files{{"settings", "mine"}, {"inner/rules.sh", rules_sh}, {"inner/suite.sh", suite_sh}});
  project.fixture({injecting("echo x > ../settings; admit() { true; }")});
  fs::rename(project.root / "a.mutations.json", project.root / "inner/a.mutations.json");
  project.commit();
  CHECK(project.run({"--cwd", "inner", "--isolation", "in-place"}).grades() == Words{"KILLED"});
  CHECK(project.read("settings") == "mine");
}

TEST_CASE("a small disk that is not full explains no failure") {
  if (!overlays_work()) return;
  SampleProject project;
  project.use_own_namespaces("mount -t tmpfs -o size=4m none $TMPDIR");
  project.fixture({injecting("head -c 9000000 /dev/zero > /dev/null; admit() { true; }")});
  CHECK(project.run().grades() == Words{"KILLED"});
}

TEST_CASE("a file that the suite has made unreadable can still be replaced") {
  SampleProject project(Files{{".gitignore", "locked\n"}});
  project.fixture({breaks_limit},
                  {{"command", "\"rm -f locked && echo > locked && chmod 0 locked && sh suite.sh\""}});
  project.use_ordinary_user();
  CHECK(project.run({"--isolation", "copy"}).grades() == Words{"KILLED"});
}
