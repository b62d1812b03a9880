#include "runner/grading/grade.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

ScannedProject half_tested() {
  return {
      "int f(int n) {\n  if (n == 1) return 1;\n  if (n == 2) return 2;\n  return 0;\n}\n"
      "int unused(int n) {\n  if (n == 3) return 3;\n  return 0;\n}",
      "int f(int);", R"(check("one", f(1) == 1); check("zero", f(0) == 0);)"};
}

}  // namespace

TEST_CASE("a CMake project needs no option, and its tests are not scanned") {
  const std::string guard = "(int n) { if (n) return 1; return 0; }\n";
  const SampleProject project(
      {{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p C)
enable_testing()
add_executable(t src/a.c tests/main.c third_party/b.c src/made.c)
add_test(NAME both COMMAND t))"},
       {".gitignore", "out\n"},
       {"src/a.c", "int a" + guard},
       {"src/made.c", "/* Generated. DO NOT EDIT. */\nint m" + guard},
       {"third_party/b.c", "int b" + guard},
       {"tests/main.c", "int a(int);\nint main(void) { if (a(0)) return 1; return !a(1); }"}},
      "a project");
  const std::string build_dir = GENERATE("out", "../outside/build");
  REQUIRE(project.sh("cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -B " + build_dir) == 0);
  Words arguments{"scan", "--timeout", "2m", "--json", project.report_file()};
  if (build_dir != "out") arguments.insert(arguments.end(), {"-p", build_dir});
  const Outcome outcome = project.reproof(arguments);
  INFO(outcome.text);
  CHECK(outcome.code() == 0);
  CHECK(column(outcome, "file") == Words(3, "src/a.c"));
  CHECK(outcome.grades() == Words(3, "KILLED"));
}

TEST_CASE("the flag --list builds nothing") {
  const Outcome outcome = half_tested().scan({"--list", "--build", "false"});
  CHECK(outcome.code() == 0);
  CHECK(outcome.grades() == Words(9, "NOT-RUN"));
  CHECK(of(outcome, "negate", "n == 2", "replacement") == "!(n == 2)");
  CHECK(of(outcome, "negate", "n == 2", "line") == "4");
}

TEST_CASE("a header that only a test includes is scanned through that test") {
  const SampleProject project({{"a.h", "static int a(int n) { if (n) return 1; return 0; }"},
                               {"all.h", "#include \"a.h\""},
                               {"tests/unrelated.c", "does not parse"},
                               {"tests/user.c", "#include \"../all.h\""},
                               {"compile_commands.json", R"([
    {"directory": "tests", "file": "unrelated.c", "command": "cc -c unrelated.c"},
    {"directory": "tests", "file": "user.c", "command": "cc -c user.c"}])"}});
  CHECK(column(project.reproof({"scan", "--list", "--json", project.report_file()}), "file") ==
        Words(3, "a.h"));
}

TEST_CASE("the flag --min-score decides the exit code") {
  const ScannedProject project = half_tested();
  CHECK(project.scan({"--min-score", "55"}).code() == 0);
  const Outcome short_of_it = project.scan({"--min-score", "56"});
  CHECK(short_of_it.code() == 1);
  CHECK_THAT(short_of_it.text, Has("below --min-score 56"));
}

TEST_CASE("a scan that graded nothing fails") {
  const ScannedProject project("int f(int n) { if (n) return 1; return 0; } /* reproof-ignore */", "", "");
  const Outcome ignored = project.scan({"--min-score", "0"});
  CHECK(ignored.grades() == Words(3, "IGNORED"));
  const Outcome empty = project.scan({"--operators", "add_to_sub"});
  for (const Outcome& outcome : {ignored, empty}) {
    CHECK(outcome.code() == 1);
    CHECK_THAT(outcome.text, Has("nothing was graded"));
  }
}

TEST_CASE("the flags --since, --only and --sample narrow a scan") {
  const ScannedProject project = half_tested();
  project.commit();
  CHECK(project.scan({"--since", "HEAD"}).code() == 0);
  REQUIRE(project.sh("sed -i 's/n == 2/n == 4/' lib.c") == 0);
  const Outcome changed = project.scan({"--list", "--since", "HEAD"});
  CHECK(column(changed, "original") == Words(3, "n == 4"));
  const std::string id = changed.at("/cells/0/id");
  CHECK(column(project.scan({"--list", "--only", id}), "id") == Words{id});
  const Outcome sample = project.scan({"--list", "--sample", "4"});
  CHECK(sample.grades().size() == 4);
  CHECK(sample.at("/unselected") == std::to_string(project.scan({"--list"}).grades().size() - 4));
}

TEST_CASE("an emitted fixture passes") {
  const ScannedProject project = half_tested();
  CHECK(project.scan({"--emit-fixture", "a.mutations.json"}).at("/counts/KILLED") == "5");
  const Outcome outcome = project.run({"--timeout", "2m"});
  CHECK(outcome.code() == 0);
  CHECK(outcome.grades() == Words(5, "KILLED"));
}

TEST_CASE("a scan replaces only a fixture that a scan wrote") {
  const ScannedProject project = half_tested();
  project.fixture({breaks_limit});
  project.write("notes.txt", "mine");
  for (const std::string file : {"a.mutations.json", "notes.txt"}) {
    const std::string before = project.read(file);
    CHECK_THAT(project.scan({"--emit-fixture", file}).text, Has("is not as a scan wrote it"));
    CHECK(project.read(file) == before);
  }
  const Outcome unwritable = project.scan({"--emit-fixture", "notes.txt/a.json"});
  CHECK(unwritable.code() == 2);
  CHECK_THAT(unwritable.text, !Has("parsing"));
  for (int i = 0; i < 2; ++i)
    CHECK_THAT(project.scan({"--emit-fixture", "b.json"}).text,
               Has("parsing 2 files") && Has("cells to b.json"));
  project.write("b.json", replace_all(project.read("b.json"), "negate", "mine"));
  CHECK(project.scan({"--emit-fixture", "b.json"}).code() == 2);
  CHECK_THAT(project.read("b.json"), Has("mine"));
}

TEST_CASE("bad input to scan names its cause") {
  const ScannedProject project = half_tested();
  const auto [flags, cause] =
      GENERATE(table<Words, std::string>({{{"absent.c"}, "cannot scan absent.c"},
                                          {{".."}, "outside the project"},
                                          {{"-p", "nowhere"}, "nowhere/compile_commands.json"},
                                          {{"--since", "nothing"}, "--since"},
                                          {{"--strategy", "x"}, "--strategy"},
                                          {{"--min-score", "101"}, "--min-score"},
                                          {{"--only", "x"}, "no cell has"}}));
  const Outcome outcome = project.scan(flags);
  CHECK(outcome.code() == 2);
  CHECK_THAT(outcome.text, Has(cause));
}

TEST_CASE("a probe shows whether a written cell's code runs") {
  const std::string isolation = GENERATE(from_range(isolation_modes()));
  ScannedProject project = half_tested();
  project.fixture({{"if (n == 2) return 2;", "", "one", "lib.c"},
                   {"return 2", "return 4", "one", "lib.c"},
                   {"n == 3", "n == 5", "one", "lib.c"},
                   {"int unused", "long unused", "one", "lib.c"}},
                  {{"build", json_string("make")}, {"command", json_string("./t")}, {"timeoutMs", "120000"}});
  const std::string before = project.read("lib.c");
  CHECK(project.run({"--isolation", isolation}).grades() ==
        Words{"SURVIVED reached", "UNREACHED", "UNREACHED", "UNGRADABLE no-control"});
  CHECK(project.read("lib.c") == before);
  CHECK(project.sh("! grep -qs reproof t") == 0);
}

TEST_CASE("run needs neither a probe nor libclang") {
  ScannedProject project = half_tested();
  project.fixture({{"n == 2", "n == 4", "one", "lib.c"}},
                  {{"build", json_string("make")}, {"command", json_string("./t")}, {"timeoutMs", "120000"}});
  CHECK(project.run({"--no-probe"}).grades() == Words{"UNGRADABLE no-control"});
  project.wrapper = {"env", "REPROOF_LIBCLANG=/absent.so"};
  const Outcome outcome = project.run();
  CHECK(outcome.grades() == Words{"UNGRADABLE no-control"});
  CHECK_THAT(outcome.text, Has("needs libclang"));
  CHECK(project.scan().code() == 2);
}

TEST_CASE("trouble does not kill a generated mutant") {
  const auto verdict = [](const Trial& trial, const std::string& unsteady = "") {
    return grade({}, {.trials = {trial}, .reach = Reach::Reached, .unsteady = unsteady}, {.any_check = true})
        .verdict;
  };
  const JobEnding failed{.status = {.code = 1}};
  CHECK(verdict({.suite = failed}) == Verdict::Killed);
  CHECK(verdict({.suite = failed, .checks = {.infra_failure = InfraFailure::Timeout, .red_checks = {"a"}}}) ==
        Verdict::Killed);
  CHECK(verdict({.build = failed}) == Verdict::Error);
  CHECK(verdict({.suite = failed}, "under load") == Verdict::Inconclusive);
  for (const Trial& trial :
       {Trial{.suite = {.kind = JobEnding::Kind::TimedOut}}, Trial{.suite = {.status = {.code = 127}}},
        Trial{.suite = failed, .checks = {.infra_failure = InfraFailure::Timeout}},
        Trial{.suite = failed, .checks = {.red_checks = {"a"}}, .looped = true},
        Trial{.suite = failed, .missed = true}, Trial{.missed = true}}) {
    CHECK(verdict(trial) == Verdict::Inconclusive);
  }
}
