#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/locations.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const std::string four_guards = R"(
int a(int na) { if (na) return 1; return 0; }
int b(int nb) { if (nb) return 1; return 0; }
int c(int nc) { if (nc) return 1; return 0; }
int d(int nd) { if (nd) return 1; return 0; })";
const std::string four_functions = "int a(int), b(int), c(int), d(int);";

const Words a_b_c_killed{"KILLED", "KILLED", "KILLED", "SURVIVED reached"};

Outcome scan_guards(const ScannedProject& project, Words flags) {
  flags.insert(flags.end(), {"--operators", "never_fire"});
  return project.scan(flags);
}

Outcome scan_library(const ScannedProject& project, const std::string& command, Words flags = {}) {
  flags.insert(flags.end(), {"--build", "cc -shared -fPIC lib.c -o lib.so", "--command", command});
  return scan_guards(project, flags);
}

/// The command lines that were run for a mutant.
Words lines_run(const ScannedProject& project, const Outcome& outcome, const std::string& original) {
  const std::string log = project.read(of(outcome, "never_fire", original, "log"));
  Words lines;
  for (const std::string_view line : split_lines(log)) {
    if (line.starts_with("$ ")) lines.emplace_back(line.substr(2));
  }
  return lines;
}

/// Empty if the framework is not installed.
std::string sample_command(const std::string& framework) {
  const fs::path program = bin_dir() / ("sample_" + framework);
  if (!fs::exists(program)) {
    skip(framework + " is not installed. Run scripts/setup");
    return "";
  }
  const std::map<std::string, std::string> filters{{"googletest", " --gtest_filter=-Sample.LeftOut"},
                                                   {"catch2", " --order decl exclude:LeftOut"},
                                                   {"doctest", " --test-case-exclude=LeftOut"}};
  return shell_quote(program.string()) + filters.at(framework);
}

}  // namespace

TEST_CASE("a mutant meets only the tests that see it, and passes only the whole command") {
  if (!overlays_work()) return;
  const bool has_namespaces = GENERATE(true, false);
  const std::string framework = GENERATE("googletest", "catch2", "doctest");
  const std::string command = sample_command(framework);
  if (command.empty()) return;
  ScannedProject project(four_guards, four_functions, "");
  if (!has_namespaces) project.refuse_namespaces();
  const Outcome outcome = scan_library(project, command);
  INFO(framework << outcome.text);
  REQUIRE(outcome.grades() == a_b_c_killed);

  const Words first = lines_run(project, outcome, "na");
  REQUIRE(first.size() == 1);
  CHECK(first[0] != command);
  CHECK(lines_run(project, outcome, "nc").at(0) != command);
  CHECK_THAT(of(outcome, "never_fire", "nc", "redChecks"), Has("Odd"));
  // The one test that kills it fails alone, so it is tried only behind the test that it needs.
  CHECK(lines_run(project, outcome, "nb") == Words{command});
  const Words survivor = lines_run(project, outcome, "nd");
  REQUIRE(survivor.size() == 2);
  CHECK(survivor[1] == command);
}

TEST_CASE("CTest is split by test, and a test's program by its own tests") {
  if (!overlays_work()) return;
  const ScannedProject project(four_guards, four_functions, "");
  const std::string command = "ctest --output-on-failure -E excluded";
  const std::string program = sample_command("catch2");
  const std::string excluded =
      "add_test(excluded " + shell_quote((bin_dir() / "sample_catch2").string()) + " LeftOut)\n";

  SECTION("a test for each case") {
    const std::string catch2 = (bin_dir() / "sample_catch2").string();
    // Under load a test would seem slow enough to be split in turn, which this property rules out.
    const std::string kept_whole =
        "set_tests_properties(a+b \"c (odd)\" d PROPERTIES FAIL_REGULAR_EXPRESSION unprinted)\n";
    project.write("CTestTestfile.cmake", fmt::format("add_test(a+b \"{0}\" --order decl First,NeedsFirst)\n"
                                                     "add_test(\"c (odd)\" \"{0}\" *Odd*)\n"
                                                     "add_test(d \"{0}\" Blind)\n{1}",
                                                     catch2, excluded + kept_whole));
    const Outcome outcome = scan_library(project, command);
    REQUIRE(outcome.grades() == a_b_c_killed);
    CHECK(std::ranges::count(lines_run(project, outcome, "nc"), command) == 0);
    CHECK(lines_run(project, outcome, "nd").back() == command);
  }
  SECTION("one test for the whole program") {
    project.write("CTestTestfile.cmake", "add_test(all " + program + ")\n" + excluded);
    const Outcome outcome = scan_library(project, command, {"--emit-fixture", "a.mutations.json"});
    REQUIRE(outcome.grades() == a_b_c_killed);
    CHECK_THAT(lines_run(project, outcome, "na").at(0), Has("--abort First"));
    CHECK(project.run({"--timeout", "2m"}).grades() == Words(3, "KILLED"));
  }
}

TEST_CASE("no test is left out with --whole-suite, or with a folder that mutants really write to") {
  const Words flags =
      GENERATE(Words{"--whole-suite"}, Words{"--writable", "../outside"}, Words{"--unconfined"});
  const ScannedProject project(four_guards, four_functions, "");
  const std::string command = sample_command("catch2");
  const Outcome outcome = scan_library(project, command, flags);
  CHECK(outcome.grades() == a_b_c_killed);
  CHECK(lines_run(project, outcome, "na") == Words{command});
}

TEST_CASE("what a shortened run would leave outside the project kills no later mutant") {
  if (!overlays_work()) return;
  const ScannedProject project(
      four_guards, "#include <stdlib.h>\n#include <unistd.h>\n" + four_functions,
      R"(if (system("mkdir $OUTSIDE/db")) { check("create", 0); return system("rmdir $OUTSIDE/db") + 1 != 0; }
check("a", a(1)); check("b", b(1)); puts("x"); fflush(stdout); if (!b(1)) usleep(300000); c(1); d(1);
if (argc == 1) check("remove", !system("rmdir $OUTSIDE/db"));)");
  project.write("CTestTestfile.cmake", R"(add_test(reset sh -c "rm -rf $OUTSIDE/db")
add_test(use ./t keep))");
  const std::string command = GENERATE("ctest", "./t");
  const Outcome outcome = scan_guards(project, {"-j1", "--command", command});
  CHECK(outcome.grades() == Words{"KILLED", "KILLED", "SURVIVED reached", "SURVIVED reached"});
}

TEST_CASE("a mutant's files and sockets do not reach the next, although untouched mounts are kept") {
  if (!overlays_work()) return;
  const ScannedProject project(
      four_guards, "#include <stdlib.h>\n" + four_functions,
      R"(check("clean", !system("test ! -e left && test ! -e $TMPDIR/left && grep -q 'lo: *0 ' /proc/net/dev"));
if (!a(1)) system("touch left");
if (!b(1)) system("touch $TMPDIR/left");
if (!c(1)) system("bash -c ': </dev/tcp/127.0.0.1/9'");
d(1);)");
  CHECK(scan_guards(project, {"-j1"}).grades() == Words(4, "SURVIVED reached"));
}

TEST_CASE("lazy set-up, which runs again in each part, is left to the whole command") {
  if (!overlays_work()) return;
  // Alone, the third test fails if the set-up is skipped. Behind the first, which sets up by itself, it
  // passes.
  const ScannedProject project(R"(static int ready;
static int set_up(void) { return ready = 1; }
static int get(void) { if (!ready) return set_up(); return ready; }
int a(int na) { get(); if (na) return set_up(); return 0; }
int b(int nb) { if (nb) return 1; return 0; }
int c(int nc) { return nc * get(); }
int d(int nd) { return nd; })",
                               four_functions, "");
  const std::string command = sample_command("catch2");
  const Outcome outcome = scan_library(project, command);
  CHECK(of(outcome, "never_fire", "!ready") == "SURVIVED");
  CHECK(lines_run(project, outcome, "!ready") == Words{command});
}

TEST_CASE("a hang in a part does not hide the kill of an earlier test that is in none") {
  if (!overlays_work()) return;
  const ScannedProject project(four_guards, four_functions,
                               "b(1); c(1); if (argc == 2) return !a(1); while (!a(1)) {}");
  project.write("CTestTestfile.cmake", R"(add_test(one touch made)
add_test(two sh -c "test -e made && ./t check")
add_test(three ./t))");
  CHECK(scan_guards(project, {"--command", "ctest"}).grades().at(0) == "KILLED");
}

TEST_CASE("a helper that the suite does not wait for counts in the CPU time that it is allowed") {
  const ScannedProject project(four_guards, "#include <time.h>\n#include <unistd.h>\n" + four_functions,
                               R"(int ends[2]; char c; if (pipe(ends)) return 2;
if (!fork()) { while (clock() < CLOCKS_PER_SEC / 3) {} if (write(ends[1], "x", 1)) pause(); }
check("a", read(ends[0], &c, 1) == 1 && a(1));)");
  const Outcome outcome = project.reproof({"scan", "--operators", "never_fire", "--build", "make",
                                           "--command", "./t", "--json", project.report_file()});
  CHECK(outcome.grades().at(0) == "KILLED");
}

TEST_CASE("any suite is stopped at its first failed check, once one has failed it") {
  if (!overlays_work()) return;
  // With `b` mutated the suite would sleep until the time limit.
  ScannedProject project(four_guards, "#include <unistd.h>\n" + four_functions,
                         R"(check("a", a(1)); check("b", b(1)); check("next", 1); puts("x"); fflush(stdout);
if (!b(1)) pause(); check("c", c(1)); d(1);)");
  if (GENERATE(false, true)) project.refuse_namespaces();
  const Outcome outcome = scan_guards(project, {"-j1"});
  CHECK(outcome.grades() == a_b_c_killed);
  CHECK(of(outcome, "never_fire", "nb", "redChecks") == R"(["b"])");
  CHECK_THAT(project.read(of(outcome, "never_fire", "na", "log")), Has("[exit 1]"));
  CHECK_THAT(project.read(of(outcome, "never_fire", "nb", "log")),
             Has("[stopped at its first failed check]"));
}

TEST_CASE("a failed check that the command forgives is no kill") {
  const ScannedProject project(
      four_guards, four_functions,
      R"(if (argc > 1) check("b", b(1)); else check("a", a(1)); puts("x"); fflush(stdout);)");
  project.write("forgive.sh", "./t; ./t b; sleep 0.2");
  const std::string line = GENERATE("sh forgive.sh", "./t && { ./t b || sleep 0.2; }");
  CHECK(of(scan_guards(project, {"-j1", "--command", line}), "never_fire", "nb", "reason") ==
        "swallowed-exit");
}

TEST_CASE("a check that failed before a hang kills, and one that the stop made fail does not") {
  const ScannedProject project(
      four_guards, "#include <unistd.h>\n" + four_functions,
      R"(check("a", a(1)); puts("x"); fflush(stdout); if (!a(1) || !b(1)) pause();)");
  project.write("suite.sh", "trap 'echo FAIL interrupted; exit 1' TERM\n./t & wait $!");
  const std::string strategy = GENERATE("schemata", "rebuild");
  CHECK(scan_guards(project, {"--command", "sh suite.sh", "--timeout", "4s", "--strategy", strategy})
            .grades() == Words{"KILLED", "INCONCLUSIVE timeout", "UNREACHED", "UNREACHED"});
}

TEST_CASE("a loop that does not pass the mutant is cut by its CPU time, and then gets its full time") {
  const ScannedProject project(four_guards, four_functions, "volatile int on = !a(1); while (on) {}");
  const Outcome outcome = project.reproof({"scan", "--operators", "never_fire", "--build", "make",
                                           "--command", "./t", "--json", project.report_file()});
  CHECK(outcome.grades().at(0) == "INCONCLUSIVE timeout");
  CHECK(lines_run(project, outcome, "na") == Words(2, "./t"));
}
