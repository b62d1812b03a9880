#include <csignal>

#include "commands/gate/load_watch.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

namespace reproof::testing {
namespace {

const Keys watched{{"suite", R"("suite.sh")"}};

void branch(const SampleProject& project) {
  project.commit();
  REQUIRE(project.sh("git branch -q trunk && git checkout -qb change") == 0);
}

void touch(const SampleProject& project, const std::string& file) {
  project.write(file, project.read(file) + "\n");
  project.commit();
}

Outcome gate(const SampleProject& project, Words flags = {}) {
  flags.insert(flags.begin(), {"gate", "--base", "trunk", "--json", project.report_file()});
  const Outcome ran = project.reproof(flags);
  UNSCOPED_INFO(ran.text);
  return project.outcome(ran.status, ran.text);
}

TEST_CASE("a cell's rerun line repeats the flags that bear on its verdict") {
  const SampleProject project;
  project.fixture({breaks_limit}, watched);
  branch(project);
  CHECK_THAT(gate(project, {"--all", "--no-probe", "--repeat", "2"}).at("/cells/0/rerun"),
             Has(" --repeat 2 --no-probe"));
}

TEST_CASE("base runs with the project's virtual environment") {
  const SampleProject project(
      Files{{".gitignore", ".venv\n"}, {".venv/pyvenv.cfg", ""}, {".venv/bin/run", "sh suite.sh"}});
  project.fixture({breaks_limit.with("command", "sh .venv/bin/run")}, watched);
  branch(project);
  project.write("suite.sh", replace_all(suite_sh, "! admit 11", "true"));
  CHECK(gate(project).at("/cells/0/attribution") == "new");
}

TEST_CASE("the gate fails on what the change caused, and on nothing else") {
  const SampleProject project;
  project.fixture({harmless_edit, breaks_limit}, watched);
  branch(project);
  project.write("notes.txt", "");
  project.commit();
  const Outcome untouched = gate(project);
  CHECK((untouched.code() == 0 && untouched.grades().empty()));
  CHECK(contains(gate(project, {"--only", "x"}).text, "add --all"));
  CHECK(gate(project, {"--list-shards", "3"}).text == "{\"shards\":[]}\n");
  CHECK(gate(project, {"--all", "--list-shards", "1"}).text == "{\"shards\":[0]}\n");

  project.fixture({breaks_limit, harmless_edit.with("name", "renamed")}, watched);
  project.commit();
  const Outcome inherited = gate(project);
  CHECK(inherited.code() == 0);
  CHECK(inherited.at("/cells/1/attribution") == "inherited");
  CHECK(inherited.at("/gate/proofChanges") == "[]");

  project.write("suite.sh", replace_all(suite_sh, "! admit 11", "true"));
  const Outcome weakened = gate(project);
  CHECK(weakened.code() == 1);
  CHECK(weakened.at("/cells/0/attribution") == "new");
  project.commit();
  CHECK(gate(project, {"--head", "HEAD~1"}).grades() == inherited.grades());
  CHECK(fs::is_empty(project.temporary));
  CHECK(project.sh("test -z \"$(git status --porcelain)\"") == 0);
}

TEST_CASE("a weakened helper that no fixture names fails the gate") {
  const SampleProject project(Files{{"suite.sh", ". ./checks.sh\n"}, {"checks.sh", suite_sh}});
  project.fixture({breaks_limit}, watched);
  branch(project);
  project.write("checks.sh", replace_all(suite_sh, "! admit 11", "true"));
  const Outcome outcome = gate(project);
  CHECK(outcome.code() == 1);
  CHECK(outcome.at("/cells/0/attribution") == "new");
}

TEST_CASE("a dropped proof must still hold, unless a commit retires it") {
  const SampleProject project;
  const SampleCell proof = breaks_limit.with("name", "the limit");
  const SampleCell other{.find = "-gt 10", .replace = "-gt 1", .expect_red = "small"};
  project.fixture({proof, other}, watched);
  branch(project);
  std::string retired = "the limit";
  SECTION("removed") { project.fixture({other}, watched); }
  SECTION("loosened") {
    project.fixture({proof.with("expect", "SURVIVED").with("note", "so"), other}, watched);
  }
  SECTION("its fixture is gone") {
    retired = "a.mutations.json";
    fs::remove(project.root / retired);
  }
  project.commit();
  const Outcome holds = gate(project);
  CHECK(holds.grades() == Words{"KILLED", "KILLED"});
  CHECK(holds.code() == 0);

  project.write("suite.sh", replace_all(suite_sh, "! admit 11", "true"));
  const Outcome lost = gate(project);
  CHECK(lost.code() == 1);
  CHECK_THAT(lost.text, Has("Retires-Proof: the limit"));

  REQUIRE(
      project.sh("git -c user.name=t -c user.email=t@example.test commit -qam 'Drop it' -m 'Retires-Proof: " +
                 retired + "'") == 0);
  const Outcome accepted = gate(project);
  CHECK(accepted.code() == 0);
  CHECK_THAT(accepted.at("/gate/proofChanges"), Has("retired"));
}

TEST_CASE("nothing is inherited from a base that is not seen to run any code of its own") {
  const SampleProject project(Files{{"suite.sh", "echo '  FAIL old'; exit 1\n"}});
  project.fixture({breaks_limit}, watched);
  branch(project);
  touch(project, "rules.sh");
  const Outcome outcome = gate(project);
  CHECK(outcome.at("/cells/0/attribution") == "unmeasured");
  CHECK(outcome.code() == 4);
}

TEST_CASE("a named head does not pass by an uncommitted edit") {
  const SampleProject project;
  project.fixture({breaks_limit}, watched);
  branch(project);
  project.write("suite.sh", replace_all(suite_sh, "! admit 11", "true"));
  project.commit();
  project.write("suite.sh", suite_sh);
  CHECK(gate(project, {"--head", "change"}).code() == 1);
  CHECK(gate(project, {"--head", "HEAD"}).code() == 0);
}

TEST_CASE("two clean checkouts that both lack a setup do not pass") {
  const SampleProject project(Files{{".gitignore", "installed\n"},
                                    {"installed", ""},
                                    {"suite.sh", "[ -e installed ] || exit 1\n" + suite_sh}});
  project.fixture({breaks_limit}, watched);
  branch(project);
  touch(project, "rules.sh");
  REQUIRE(project.sh("git checkout -q trunk") == 0);
  const Outcome unprepared = gate(project, {"--head", "change"});
  CHECK(unprepared.code() == 4);
  CHECK(unprepared.at("/cells/0/attribution") == "unmeasured");
  CHECK(gate(project, {"--head", "change", "--setup", "touch installed"}).code() == 0);
}

TEST_CASE("the gate shows why base could not be measured") {
  const std::string needs = "[ -e installed ] || { echo nothing is installed; exit 1; }\n";
  const SampleProject project(
      Files{{".gitignore", "installed\n"}, {"installed", ""}, {"suite.sh", needs + suite_sh}});
  project.fixture({breaks_limit}, watched);
  branch(project);
  project.write("suite.sh", needs + replace_all(suite_sh, "! admit 11", "true"));
  CHECK_THAT(gate(project).text, Has("Base shows: nothing is installed"));
  CHECK_THAT(gate(project, {"--setup", "printf 'no %s' network; false"}).text, Has("): no network"));
}

TEST_CASE("a malformed or dangling fixture fails the gate, touched or not") {
  const SampleProject project;
  project.fixture({breaks_limit});
  std::string culprit = "b.mutations.json";
  SECTION("malformed") { project.write(culprit, "{"); }
  SECTION("dangling") {
    culprit = "gone.sh";
    project.fixture({{.find = "x", .file = culprit}});
  }
  branch(project);
  const Outcome outcome = gate(project);
  CHECK(outcome.code() == 1);
  CHECK(contains(outcome.at("/gate/faults/0"), culprit));
  CHECK(gate(project, {"--list-shards", "2"}).code() == 1);
}

TEST_CASE("shards leave the need for a kill to their merge, also in a checkout of head") {
  const SampleProject project;
  project.fixture(
      {harmless_edit, injecting("exit 0").with("command", "sh " + (project.root / "suite.sh").string())});
  branch(project);
  touch(project, "rules.sh");
  touch(project, "suite.sh");
  Words merge{"merge"};
  for (const std::string shard : {"0", "1"}) {
    CHECK(gate(project, {"--head", "HEAD~1", "--shard", shard + "/2"}).code() == 0);
    merge.push_back(project.outside / shard);
    fs::copy(project.report_file(), merge.back());
  }
  const Outcome merged = project.reproof(merge);
  INFO(merged.text);
  CHECK(merged.code() == 1);
}

TEST_CASE("a red baseline passes only if base is red alike") {
  const SampleProject project(
      Files{{"suite.sh", "echo '  FAIL old'; . ./rules.sh; echo '  ok   later'; exit 1\n"}});
  project.fixture({breaks_limit}, watched);
  branch(project);
  touch(project, "rules.sh");
  CHECK(gate(project).code() == 0);
  SECTION("another check is red") { project.write("suite.sh", "echo '  FAIL other'; exit 1\n"); }
  SECTION("the suite dies after the old failure") { project.write("rules.sh", rules_sh + "exit 1\n"); }
  CHECK(gate(project).code() == 4);
}

TEST_CASE("base of a CMake project needs setup") {
  Files files = make_sources();
  files.erase("Makefile");
  files["CMakeLists.txt"] =
      "cmake_minimum_required(VERSION 3.16)\nproject(t C)\nadd_executable(t a.c b.c t.c)\n";
  const std::string configure = "cmake -G Ninja -B out -DCMAKE_C_COMPILER_WORKS=1";
  const SampleProject project(files);
  Keys keys{{"build", R"("cmake --build out")"}, {"command", R"("out/t")"}};
  project.fixture({harmless_b, {.find = breaks_a.find, .replace = breaks_a.replace, .file = "a.c"}}, keys);
  branch(project);
  touch(project, "b.c");
  REQUIRE(project.sh(configure) == 0);

  const Outcome unprepared = gate(project);
  CHECK(unprepared.code() == 1);
  CHECK(unprepared.at("/cells/0/attribution") == "unmeasured");

  keys["setup"] = json_string(configure);
  project.fixture({harmless_b, breaks_a}, keys);
  const Outcome prepared = gate(project);
  CHECK(prepared.code() == 0);
  CHECK(prepared.at("/cells/0/attribution") == "inherited");
}

TEST_CASE("base never runs from head's folders") {
  const SampleProject project;
  const std::string out = project.outside / "out";
  Keys keys = watched;
  std::string expected = "new";
  SECTION("the project by its absolute path") {
    keys["command"] = json_string("sh " + (project.root / "suite.sh").string());
  }
  SECTION("an output folder that setup fills") {
    keys.insert({{"outputs", json_string(out)},
                 {"setup", json_string("cp suite.sh $OUTSIDE/out")},
                 {"command", json_string("sh " + out + "/suite.sh")}});
  }
  SECTION("an output folder that only a script names") {
    project.write("run.sh", "sh " + out + "/suite.sh\n");
    keys.insert({{"outputs", json_string(out)}, {"command", R"("sh run.sh")"}});
    expected = "unmeasured";
  }
  project.fixture({breaks_limit}, keys);
  branch(project);
  const std::string toothless = replace_all(suite_sh, "! admit 11", "true");
  project.write("suite.sh", toothless);
  write_file(out + "/suite.sh", toothless);
  CHECK(gate(project).at("/cells/0/attribution") == expected);
  CHECK(read_file(out + "/suite.sh") == toothless);
}

TEST_CASE("nothing is inherited from a base whose suite loads the work tree's code") {
  // The link stands for an editable install.
  const bool is_linked = GENERATE(true, false);
  const std::string lint = GENERATE("", "sh -n rules.sh || exit 1\n");
  const std::string suite =
      lint + (is_linked ? replace_all(suite_sh, "./rules.sh", "$OUTSIDE/link/rules.sh") : suite_sh);
  const std::string toothless = replace_all(suite, "! admit 11", "true");
  const std::string broken = replace_all(rules_sh, "-gt 10", "-gt 99");
  const SampleProject project(Files{{"suite.sh", suite}});
  fs::create_directory_symlink(project.root, project.outside / "link");
  project.fixture({breaks_limit}, watched);
  // Either the change brings the fault and the link hides that, or base really has it.
  const auto bring = [&](const std::string& file, const std::string& bytes) {
    if (!is_linked) project.write(file, bytes);
    branch(project);
    project.write(file, bytes + "\n");
  };
  SECTION("a weakened test") { bring("suite.sh", toothless); }
  SECTION("a red baseline") {
    project.fixture({harmless_edit}, watched);
    bring("rules.sh", broken);
  }
  const std::string rules = project.read("rules.sh");
  const Outcome outcome = gate(project);
  CHECK(outcome.at("/cells/0/attribution") == (is_linked ? "unmeasured" : "inherited"));
  CHECK(contains(outcome.at("/cells/0/atBase"), "editable install") == is_linked);
  CHECK(project.read("rules.sh") == rules);
  CHECK(fs::is_empty(project.temporary));
}

TEST_CASE("a finding in a file that the suite never loads is inherited") {
  const SampleProject project(Files{{"idle.sh", "a=1\n"}});
  project.fixture({{.find = "a=1", .replace = "a=2", .file = "idle.sh"}, breaks_limit}, watched);
  branch(project);
  touch(project, "suite.sh");
  const Outcome outcome = gate(project);
  CHECK(outcome.at("/cells/0/attribution") == "inherited");
  CHECK(outcome.code() == 0);
}

TEST_CASE("the work tree's file counts as loaded through its cached form too") {
  const SampleProject project(Files{{"a.py", ""},
                                    {"b.py", ""},
                                    {"__pycache__/a.cpython-311.pyc", ""},
                                    {"__pycache__/ab.cpython-311.pyc", ""}});
  const auto [line, is_loaded] =
      GENERATE(table<std::string, bool>({{"cat a.py", true},
                                         {"ls", false},
                                         {"cat __pycache__/a.cpython-311.pyc", true},
                                         {"cat b.py __pycache__/ab.cpython-311.pyc; ls .git", false}}));
  const LoadWatch watch(project.root, {"a.py", "gone/a.py"});
  REQUIRE(project.sh(line) == 0);
  CHECK(watch.opened() == (is_loaded ? std::set<std::string>{"a.py"} : std::set<std::string>()));
}

TEST_CASE("a setup that fails or is interrupted leaves a failed gate and no checkout") {
  const SampleProject project;
  project.fixture({harmless_edit, breaks_limit});
  branch(project);
  touch(project, "rules.sh");
  const Outcome failed = gate(project, {"--setup", "exit 7"});
  CHECK(failed.code() == 1);
  CHECK(contains(failed.at("/cells/0/atBase"), "the setup of base failed (exit 7"));

  Process running(project.command({"gate", "--base", "trunk", "--setup", "touch $OUTSIDE/ready; sleep 600"}));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "ready"); }));
  running.signal(GENERATE(SIGTERM, SIGKILL));
  CHECK_FALSE(running.wait().success());
  CHECK(eventually([&] { return fs::is_empty(project.temporary); }));
}

TEST_CASE("check compares with a revision and builds nothing") {
  const SampleProject project;
  project.fixture({breaks_limit.with("name", "kept"), harmless_edit.with("name", "dropped")});
  branch(project);
  project.fixture({breaks_limit.with("name", "kept").with("expectRed", "l")});
  const Outcome listed = project.reproof({"check", "--base", "trunk"});
  CHECK(listed.code() == 0);
  CHECK(contains(listed.text, "a.mutations.json: dropped: removed"));
  CHECK(contains(listed.text, R"(kept: relabelled: expectRed was "limit", and is now "l")"));

  project.write("rules.sh", "\n");
  CHECK(project.reproof({"check"}).code() == 1);
  CHECK(project.reproof({"check", "--rev", "trunk"}).code() == 0);
  CHECK(contains(project.reproof({"check", "--rev", "absent"}).text, "git fetch"));
}

}  // namespace
}  // namespace reproof::testing
