// Nothing built from a mutant reaches another cell or outlives the run.

#include <csignal>

#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// A stale `a.o` would kill the second cell, and a stale `b.o` shows in the program's output.
std::vector<SampleCell> cells() { return {breaks_a, harmless_b}; }
Words expected() { return {"KILLED", "UNGRADABLE no-control"}; }

}  // namespace

TEST_CASE("make and Ninja keep no mutant's object, and find nothing to do afterwards") {
  const std::string mode = GENERATE(from_range(isolation_modes()));
  const auto [build, is_current] = GENERATE(
      table<std::string, std::string>({{"make", "make -q"}, {"ninja", "ninja -n | grep 'no work'"}}));
  INFO(mode << " " << build);
  const SampleProject project(make_sources());
  project.write(
      "build.ninja",
      "builddir = out\nrule cc\n  command = cc -c $in -o $out\nrule ld\n  command = cc $in -o $out\n"
      "build out/a.o: cc a.c\nbuild out/b.o: cc b.c\nbuild out/t.o: cc t.c\n"
      "build out/t: ld out/a.o out/b.o out/t.o\n");
  project.fixture(cells(), {{"build", json_string(build)}, {"command", "\"out/t\""}});
  REQUIRE(project.sh(build) == 0);
  const auto mtime = fs::last_write_time(project.root / "a.c");
  CHECK(project.run({"--isolation", mode}).grades() == expected());
  CHECK(project.sh("out/t && out/t | grep 'b is 1$'") == 0);
  CHECK(project.sh(is_current) == 0);
  CHECK(fs::last_write_time(project.root / "a.c") == mtime);
}

TEST_CASE("a command that builds by itself leaves no mutant's program") {
  const SampleProject project(make_sources());
  project.fixture(cells(), {{"command", "\"make && out/t\""}});
  REQUIRE(project.sh("make") == 0);
  CHECK(project.run({"--isolation", GENERATE(from_range(isolation_modes()))}).grades() == expected());
  CHECK(project.sh("out/t && out/t | grep 'b is 1$'") == 0);
}

TEST_CASE("a build folder outside the project is never shared or left stale, however it is named") {
  if (!overlays_work()) return;
  const auto [build, declared] = GENERATE(table<std::string, bool>(
      {{"make O=$OUTSIDE/out", true}, {"make O=$OUTSIDE/out > made.log", false}, {"sh build.sh", false}}));
  const bool has_namespaces = GENERATE(true, false);
  INFO(build << has_namespaces);
  SampleProject project(make_sources());
  project.write("build.sh", "make O=$OUTSIDE/out");
  Keys top{{"build", json_string(build)}, {"command", "\"touch $OUTSIDE/ran; $OUTSIDE/out/t\""}};
  if (declared) top["outputs"] = R"(["../outside/out"])";
  project.fixture(cells(), top);
  REQUIRE(project.sh(build) == 0);
  if (!has_namespaces) project.refuse_namespaces();

  const Outcome outcome = project.run({"-j2"});
  CHECK(outcome.grades() == expected());
  CHECK(outcome.at("/isolation") == (has_namespaces ? "overlay" : "in-place"));
  CHECK(fs::exists(project.outside / "ran"));
  CHECK(project.sh("$OUTSIDE/out/t && $OUTSIDE/out/t | grep 'b is 1$'") == 0);
}

TEST_CASE("a build that goes by content, and does nothing at baseline, keeps no mutant outside the project") {
  const std::string build = "cmp -s rules.sh $OUTSIDE/out/rules.sh || cp rules.sh $OUTSIDE/out";
  const std::string test = "cd $OUTSIDE/out && sh suite.sh";
  SampleProject project;
  REQUIRE(project.sh("mkdir $OUTSIDE/out && cp rules.sh suite.sh $OUTSIDE/out") == 0);
  project.fixture({harmless_edit, breaks_limit},
                  GENERATE_COPY(Keys{{"build", json_string(build)}, {"command", json_string(test)}},
                                Keys{{"command", json_string(build + "; " + test)}}));
  if (GENERATE(false, true) && overlays_work()) project.refuse_namespaces();
  CHECK(project.run({"-j1"}).grades() == Words{"SURVIVED control-file", "KILLED"});
  CHECK(read_file(project.outside / "out/rules.sh") == rules_sh);
}

TEST_CASE("a package that is built from the top of its repository leaves no mutant's program there") {
  SampleProject project(make_sources());
  REQUIRE(project.sh("mkdir lib && mv a.c lib && sed -i '1i VPATH = lib' Makefile && make") == 0);
  project.fixture({breaks_a}, {{"build", "\"make -C ..\""}, {"command", "\"../out/t\""}});
  fs::rename(project.root / "a.mutations.json", project.root / "lib/a.mutations.json");
  CHECK(project.run({"--cwd", "lib", "--isolation", GENERATE(from_range(isolation_modes()))}).grades() ==
        Words{"KILLED"});
  CHECK(project.sh("make && out/t") == 0);
}

TEST_CASE("a build that only checks keeps the overlay") {
  if (!overlays_work()) return;
  const SampleProject project;
  project.fixture({breaks_limit}, {{"build", "\"sh -n rules.sh\""}});
  CHECK(project.run().at("/isolation") == "overlay");
}

TEST_CASE("a hard link to a target has the mutant too") {
  SampleProject project(Files{{"suite.sh", ". installed/rules.sh" + suite_sh.substr(suite_sh.find('\n'))}});
  REQUIRE(project.sh("mkdir installed && ln rules.sh installed") == 0);
  project.fixture({breaks_limit});
  if (GENERATE(false, true) && overlays_work()) project.refuse_namespaces();
  CHECK(project.run().grades() == Words{"KILLED"});
  CHECK(project.read("installed/rules.sh") == rules_sh);
}

TEST_CASE("a cache keyed on size and whole-second mtime never serves another version") {
  const std::string cache = GENERATE("cache", "$OUTSIDE/cache");
  const std::string cached_suite = "key=" + cache + "/$(stat -c %s-%Y rules.sh); mkdir -p " + cache +
                                   "\n[ -e $key ] || { rm -f " + cache + "/*; cp rules.sh $key; }\n. $key\n" +
                                   suite_sh.substr(suite_sh.find('\n'));
  const SampleProject project(Files{{"suite.sh", cached_suite}, {".gitignore", "cache\n"}});
  const SampleCell kills{"-gt 10", "-gt 99"};
  project.fixture({kills, {"unused=1", "unused=2"}, {"-gt 10", "-gt 98"}});
  const std::string mode = GENERATE(from_range(isolation_modes()));
  if (mode == "copy" && cache != "cache") return;  // It is refused, since the suite builds outside.
  CHECK(project.run({"-j1", "--isolation", mode}).grades() ==
        Words{"KILLED", "SURVIVED control-file", "KILLED"});
  CHECK(project.sh("sh suite.sh") == 0);
}

TEST_CASE("a mutant is newer than an output dated in the future") {
  const SampleProject project(make_sources());
  project.fixture({breaks_a}, {{"build", "\"make\""}, {"command", "\"out/t\""}});
  REQUIRE(project.sh("make && touch -d '+1 hour' out/*") == 0);
  CHECK(project.run({"--isolation", GENERATE(from_range(isolation_modes()))}).grades() == Words{"KILLED"});
  CHECK(project.sh("out/t") == 0);
}

TEST_CASE("in place, afterRestore rebuilds after its cell, and its failure is an error") {
  const SampleProject project(
      Files{{"suite.sh", "sed 's/rules.sh/derived.sh/' real.sh | sh"}, {"real.sh", suite_sh}});
  const std::string derive = "cp rules.sh derived.sh";
  const Keys top{{"command", json_string(derive + " && sh suite.sh")}};
  project.fixture({breaks_limit.with("afterRestore", derive + " && cp derived.sh $OUTSIDE")}, top);
  CHECK(project.run({"--isolation", "in-place"}).grades() == Words{"KILLED"});
  CHECK(read_file(project.outside / "derived.sh") == rules_sh);

  project.fixture({breaks_limit.with("afterRestore", "exit 7"), breaks_limit}, top);
  const Outcome failed = project.run({"--isolation", "in-place"});
  CHECK(failed.grades() == Words{"ERROR restore-failed", "KILLED"});
  CHECK(failed.code() == 1);
  CHECK(project.read("rules.sh") == rules_sh);
}

TEST_CASE("a target keeps its bytes, mode and links") {
  SampleProject project;
  project.fixture({{"-gt 10", "-gt 999", "limit", "alias.sh"}});
  REQUIRE(project.sh("ln rules.sh twin.sh && ln -s rules.sh alias.sh && chmod 550 rules.sh") == 0);
  project.use_ordinary_user();
  CHECK(project.run({"--isolation", GENERATE("auto", "in-place")}).grades() == Words{"KILLED"});
  CHECK(project.read("twin.sh") == rules_sh);
  CHECK(project.sh("[ \"$(stat -c '%a %h' rules.sh)\" = '550 2' ] && [ -L alias.sh ]") == 0);
}

TEST_CASE("what the command builds beside `build` is rebuilt, even when the run is cut") {
  const std::string folder = GENERATE("out", "$OUTSIDE/out");
  const SampleProject project(make_sources());
  const std::string make = "make O=" + folder;
  project.fixture({breaks_a}, {{"build", "\"cp b.c b.copy\""},
                               {"command", json_string(make + " && { " + folder +
                                                       "/t || { touch $OUTSIDE/active; sleep 600; }; }")}});
  REQUIRE(project.sh(make) == 0);
  Process runner(project.command({"run", "--timeout", "10m", "--isolation", GENERATE("in-place", "auto")}));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "active"); }));
  runner.signal(GENERATE(SIGTERM, SIGKILL));
  runner.wait();
  CHECK(project.reproof({"recover"}).code() == 0);
  CHECK(project.sh(folder + "/t") == 0);
}

TEST_CASE("a script copied to a folder outside the project keeps no mutant") {
  const SampleProject project(Files{{"Makefile", "$(O)/rules.sh: rules.sh\n\tcp rules.sh suite.sh $(O)\n"}});
  project.fixture({breaks_limit}, {{"command", "\"make O=$OUTSIDE && cd $OUTSIDE && sh suite.sh\""}});
  REQUIRE(project.sh("make O=$OUTSIDE") == 0);
  CHECK(project.run().grades() == Words{"KILLED"});
  CHECK(read_file(project.outside / "rules.sh") == rules_sh);
}

TEST_CASE("a cache outside the project never serves the last run's mutant") {
  const std::string cached =
      "key=$OUTSIDE/$(stat -c %s-%Y rules.sh); [ -e $key ] || cp rules.sh $key; . $key";
  const SampleProject project(Files{{"suite.sh", cached + suite_sh.substr(suite_sh.find('\n'))}});
  project.fixture({{"-gt 10", "-gt 99"}, {"-gt 10", "-gt 98"}, {"-gt 10", "-gt 97"}, {"-gt 10", "-gt 96"}});
  const Words flags{"-j1", "--isolation", GENERATE("auto", "in-place")};
  CHECK(project.run(flags).code() == 0);
  CHECK(project.sh("sleep 1; sh suite.sh") == 0);
  CHECK(project.run(flags).code() == 0);
}
