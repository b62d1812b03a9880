// What a scan takes for a kill, and for proof that code never runs.

#include "testing/catch.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const Words never_fire{"--operators", "never_fire"};

Outcome scan_with(const ScannedProject& project, Words flags) {
  flags.insert(flags.end(), never_fire.begin(), never_fire.end());
  Outcome outcome = project.scan(flags);
  UNSCOPED_INFO(outcome.text);
  return outcome;
}

/// With its guard broken, `f` goes on to `rest`.
ScannedProject guard_before(const std::string& rest) {
  return {"int f(int stop) {\n  if (stop) return 0;\n  " + rest + "\n  return 0;\n}",
          "#include <signal.h>\n#include <time.h>\n#include <unistd.h>\nint f(int);",
          R"(check("f", f(1) == 0);)"};
}

ScannedProject two_guards(const std::string& checks) {
  return {"int a(int na) { if (na) return 1; return 0; }\nint b(int nb) { if (nb) return 1; return 0; }",
          "int a(int), b(int);", checks};
}

const std::string a_or_b = R"(if (argc == 1) check("a", a(1)); else check("b", b(1));)";

Keys made(const std::string& command) {
  return {{"build", json_string("make")}, {"command", json_string(command)}, {"timeoutMs", "120000"}};
}

}  // namespace

TEST_CASE("a signal that is no crash kills nothing, whatever reports it") {
  const std::string signal = GENERATE("SIGTERM", "SIGALRM");
  const ScannedProject project = guard_before("raise(" + signal + ");");
  project.write("CTestTestfile.cmake", "add_test(t ./t)");
  for (const std::string command : {"./t", "ctest", "./t || { echo FAIL t; exit 1; }"})
    CHECK(scan_with(project, {"--command", command}).grades() == Words{"INCONCLUSIVE unfinished"});
  for (const std::string command : {"./t", "ctest"})
    CHECK(scan_with(project, {"--command", command, "--strategy", "rebuild"}).grades() ==
          Words{"INCONCLUSIVE unfinished"});
}

TEST_CASE("a wrapper's timeout kills nothing") {
  // The mutant lets `timeout`, its parent, know that the time is up.
  const ScannedProject project = guard_before("kill(getppid(), SIGALRM); pause();");
  // Until it sleeps, `timeout` may not know its child, and would only exit.
  const std::string wrapped =
      R"(timeout 600 sh -c 'until grep -q "^State:.S" /proc/$PPID/status; do sleep 0.01; done; exec ./t')";
  CHECK(scan_with(project, {"--command", wrapped + " || exit 1"}).at("/cells/0/verdict") == "INCONCLUSIVE");
  CHECK(scan_with(project, {"--command", wrapped, "--strategy", "rebuild"}).grades() ==
        Words{"INCONCLUSIVE timeout"});
}

TEST_CASE("a compile error inside the command is a failed build") {
  const ScannedProject project("int f(int n) { return width(n); }",
                               "constexpr int width(int n) { if (n > 8) return 8; return n; }",
                               "static_assert(width(12) == 8);", ScannedProject::Language::Cpp20);
  CHECK(scan_with(project, {"--build", "make lib.o", "--command", "make && ./t"}).grades() ==
        Words{"ERROR build-failed"});
}

TEST_CASE("a check that reads the source's text kills nothing, and the others still do") {
  const ScannedProject project = two_guards(R"(check("a", a(1)); b(1);)");
  project.write("kept", project.read("lib.c"));
  project.write("suite.sh", "s=0; cmp -s kept lib.c || { echo 'FAIL style'; s=1; }; ./t && exit $s");
  const std::string strategy = GENERATE("schemata", "rebuild");
  const Outcome outcome =
      scan_with(project, {"--command", "sh suite.sh", "--strategy", strategy, "--emit-fixture", "e.json"});
  CHECK(outcome.grades() == Words{"KILLED", "INCONCLUSIVE flaky"});
  CHECK_THAT(project.read("e.json"), Has(R"("expectRed": "a")"));
}

TEST_CASE("a test that fails only when it is alone kills nothing") {
  if (!overlays_work()) return;
  // Each test sets up for itself, and the first also does so by other means.
  const ScannedProject project(
      R"(int set_up(int absent) { if (absent) return system("touch ready"); return 0; }
int a(int na) { if (na) return 1; return 0; }
int b(int nb) { if (nb) return 1; return 0; })",
      "#include <stdlib.h>\nint set_up(int), a(int), b(int);",
      R"(if (argc == 2) { set_up(1); check("ready", !system("test -e ready")); } else check("a", a(1) && b(1));)");
  project.write("CTestTestfile.cmake",
                "add_test(one touch ready)\nadd_test(two ./t two)\nadd_test(three ./t)");
  CHECK(scan_with(project, {"--command", "ctest"}).grades() == Words{"SURVIVED reached", "KILLED", "KILLED"});
}

TEST_CASE("an emitted cell expects the whole of a name that holds a colon") {
  const ScannedProject project(
      "int f(int n) { if (n) return 1; return 0; }", "int f(int);",
      R"(check("text", 1); check(f(1) ? "text: is read [1]" : "text: is read [0]", f(1));)");
  REQUIRE(scan_with(project, {"--emit-fixture", "a.mutations.json"}).grades() == Words{"KILLED"});
  CHECK(project.run().grades() == Words{"KILLED"});
}

TEST_CASE("a slow mutant is not called a hang") {
  // It passes the mutant more often than any early cut allows.
  const ScannedProject project(
      "int f(int done) { long i; for (i = 0; i < 3000000; ++i) { if (done) break; } return 0; }",
      "int f(int);", R"(check("f", f(1) == 0);)");
  CHECK(scan_with(project, {}).grades() == Words{"SURVIVED reached"});
}

TEST_CASE("code that only the first run reaches, as under a cache, is not unreached") {
  const ScannedProject project = two_guards(a_or_b);
  const Outcome outcome =
      scan_with(project, {"--isolation", "in-place", "--command",
                          "./t && { [ cache.o -nt t ] || { ./t b && touch cache.o; }; }"});
  CHECK(outcome.grades().at(0) == "KILLED");
  CHECK(outcome.grades().at(1) != "UNREACHED");
  CHECK_THAT(outcome.grades().at(1), !Has("SURVIVED"));
}

TEST_CASE("a written cell whose test the suite has cached is not unreached") {
  const ScannedProject project = two_guards(a_or_b);
  project.fixture({{"if (nb)", "if (0 && nb)", "b", "lib.c"}},
                  made("./t && { [ -e cache.o ] || ./t b > cache.o; } && cat cache.o"));
  const Outcome outcome = project.run({"--isolation", "in-place"});
  CHECK(outcome.grades() == Words{"UNGRADABLE no-control"});
  CHECK_THAT(outcome.text, Has("cache.o only in its first run"));
}

TEST_CASE("code that only a stale program runs is not unreached") {
  const ScannedProject project = two_guards(a_or_b);
  project.write(".gitignore", "*.o\nt\nu\nold\n");
  REQUIRE(project.sh("make && cp t u && mkdir old && cp t old") == 0);
  project.fixture({{"if (nb)", "if (0 && nb)", "b", "lib.c"}}, made("./t && ./u b"));
  const Outcome stale = scan_with(project, {"--command", "./t && ./u b"});
  CHECK(stale.grades() == Words{"KILLED", "UNGRADABLE no-control"});
  CHECK_THAT(stale.text, Has("lib.c (in u)"));
  CHECK(project.run().grades() == Words{"UNGRADABLE no-control"});
  // Old programs that do not run are no obstacle.
  CHECK(scan_with(project, {}).grades() == Words{"KILLED", "UNREACHED"});
}

TEST_CASE("a written cell in a header that is only copied, or is not tracked, is not unreached") {
  const ScannedProject project(
      "int f(int n) { return big(n); }",
      "int f(int);\nstatic __inline int big(int n) {\n  if (n) return 1;\n  return 0;\n}",
      R"(check("f", f(1) == 1);)");
  project.fixture({{"if (n)", "if (!n)", "f", "lib.h"}}, made("./t"));
  REQUIRE(project.sh("sed -i 's/ lib.h//' Makefile && make") == 0);
  CHECK(project.run().grades() == Words{"KILLED"});
  REQUIRE(project.sh("mkdir copy && cp lib.h copy && sed -i 's|\"lib.h|\"copy/lib.h|' lib.c test.c") == 0);
  CHECK(project.run().grades() == Words{"UNGRADABLE no-control"});
}

TEST_CASE("a control on the same line does not stand in for a probe") {
  const ScannedProject project = two_guards(R"(check("a", !a(0));)");
  project.fixture({{"if (na)", "if (!na)", "a", "lib.c"}, {"(na) return 1", "(na) return 2", "a", "lib.c"}},
                  made("./t"));
  CHECK(project.run().grades() == Words{"KILLED", "UNREACHED"});
}

TEST_CASE("a written kill is confirmed by its own program, with no second build") {
  const ScannedProject project = two_guards(a_or_b);
  project.write("CTestTestfile.cmake", "add_test(first ./t)\nadd_test(second ./t b)");
  project.fixture({{"if (nb)", "if (!nb)", "second", "lib.c"}}, made("ctest"));
  const Outcome outcome = project.run();
  REQUIRE(outcome.grades() == Words{"KILLED"});
  CHECK(outcome.at("/cells/0/kills") == "2");
  const std::string log = project.read(outcome.at("/cells/0/log"));
  CHECK_THAT(log.substr(log.find("to confirm the kill")),
             Has("second") && !Has("1: first") && !Has("$ make"));
}

TEST_CASE("an emitted cell expects a check, and never a summary") {
  const ScannedProject project =
      two_guards(R"(if (!a(1) || !b(1)) { puts("FAIL 1 out of 956 tests"); bad = 1; } check("b", b(1));)");
  scan_with(project, {"--emit-fixture", "e.json"});
  CHECK_THAT(project.read("e.json"), Has(R"("expectRed": "b")") && !Has("956"));
}

TEST_CASE("the default build makes each program that CTest runs, and no other") {
  const std::string generator = GENERATE("Ninja", "'Unix Makefiles'");
  const SampleProject project({{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p C)
enable_testing()
add_library(l a.c)
add_executable(broken EXCLUDE_FROM_ALL broken.c)
add_subdirectory(tests))"},
                               {"tests/CMakeLists.txt", R"(add_executable(t EXCLUDE_FROM_ALL main.c)
set_target_properties(t PROPERTIES OUTPUT_NAME runner)
target_link_libraries(t l)
add_test(NAME both COMMAND t))"},
                               {".gitignore", "out\n"},
                               {"a.c", "int a(int n) { if (n) return 1; return 0; }\n"},
                               {"broken.c", "int missing(void);\nint main(void) { return missing(); }\n"},
                               {"tests/main.c", "int a(int);\nint main(void) { return a(0) || !a(1); }"}});
  REQUIRE(project.sh("cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_C_COMPILER_WORKS=1 -B out -G " +
                     generator) == 0);
  const Outcome outcome = project.reproof({"scan", "--timeout", "2m", "--json", project.report_file()});
  INFO(outcome.text);
  CHECK(outcome.grades() == Words(3, "KILLED"));
}

TEST_CASE("a scan sees the code that the compiler's flags turn on, also in a submodule") {
  const auto [flag, macro] =
      GENERATE(table<std::string, std::string>({{"-fopenmp", "_OPENMP"},
                                                {"-ffinite-math-only", "__FINITE_MATH_ONLY__"},
                                                {"-fstack-protector-all", "__SSP_ALL__"}}));
  const SampleProject project(
      {{"core/a.c", "#if " + macro + R"(
#ifdef _OPENMP
#include <omp.h>
#endif
int f(int live) { if (live) return 1; return 0; }
#else
int f(int dead) { if (dead) return 1; return 0; }
#endif
)"},
       {"compile_commands.json",
        R"([{"directory": "core", "file": "a.c", "command": "gcc )" + flag + R"( -c a.c"}])"}});
  REQUIRE(project.sh("cd core && git init -q && git add . && git -c user.name=t -c user.email=t@example.test "
                     "commit -qm a") == 0);
  project.commit();
  CHECK(column(project.reproof({"scan", "--list", "--json", project.report_file()}), "original") ==
        Words(3, "live"));
}
