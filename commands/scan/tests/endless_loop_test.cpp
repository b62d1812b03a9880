// A hang is spared its full time only if it is proved.

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof::testing;

namespace {

/// `loop` leaves at once, unless `done` never fires.
ScannedProject project_with(const std::string& loop, const std::string& before = "") {
  return ScannedProject(
      "#include <signal.h>\n#include <sys/time.h>\n#include <sys/wait.h>\n#include <time.h>\n"
      "#include <unistd.h>\nvoid* sbrk(long);\nvolatile int rung;\nvoid ring(int n) { rung = n; }\nint f(int "
      "done) {\n" +
          before + "\n" + loop + " { if (done) break; }\nreturn 0; }",
      "int f(int);", R"(check("f", f(1) == 0);)");
}

Outcome scan_loop(const std::string& loop, const std::string& before = "") {
  return project_with(loop, before).scan({"--operators", "never_fire"});
}

/// With no `--timeout`, so that runs have a CPU limit.
Outcome scan_by_default(const ScannedProject& project, const std::string& command = "./t") {
  return project.reproof({"scan", "--operators", "never_fire", "--build", "make", "--command", command,
                          "--json", project.report_file()});
}

std::size_t runs_in_log(const ScannedProject& project, const Outcome& outcome) {
  return reproof::split(project.read(outcome.at("/cells/0/log")), '$').size() - 1;
}

}  // namespace

TEST_CASE("a loop that comes back to the same state is proved endless") {
  const Outcome outcome = scan_loop(GENERATE("for (;;)", "for (rung = 0;; rung = (rung + 1) % 3)"));
  CHECK(outcome.grades() == Words{"INCONCLUSIVE timeout"});
  CHECK_THAT(outcome.at("/cells/0/why"), Has("loops forever"));
}

TEST_CASE("a loop that something else will end is not proved endless") {
  const auto [loop, before] = GENERATE(table<std::string, std::string>(
      {{"for (x = 0; x < 3e7; x += 1)", "double x;"},
       {"while (time(0) < end)", "const time_t end = time(0) + 1;"},
       {"while (!rung)",
        "struct itimerval t = {{0, 0}, {0, 600000}}; signal(SIGALRM, ring); setitimer(ITIMER_REAL, &t, 0);"},
       {"while (!waitpid(child, 0, WNOHANG))",
        "const int child = fork(); child || (usleep(600000), _exit(0), 0);"}}));
  CAPTURE(loop);
  CHECK(scan_loop(loop, before).grades() == Words{"SURVIVED reached"});
}

TEST_CASE("a hang that is not proved gets its full time in one run") {
  const ScannedProject project = project_with(GENERATE("for (;; *(char*)sbrk(4) = 1)", "for (;; ++rung)"));
  const Outcome outcome = scan_by_default(project);
  CHECK_THAT(outcome.at("/cells/0/why"), Has("timed out after"));
  CHECK(runs_in_log(project, outcome) == 1);
}

TEST_CASE("a slow mutant that goes on past its CPU limit gets its verdict") {
  const ScannedProject project =
      project_with("while (clock() < CLOCKS_PER_SEC / 3 && (*(char*)sbrk(64) = 1))");
  CHECK(scan_by_default(project).grades() == Words{"SURVIVED reached"});
}

TEST_CASE("a check that failed before a busy hang kills without the hang's full time") {
  const ScannedProject project(
      "int f(int n) { if (n) return 1; return 0; }", "void* sbrk(long); int f(int);",
      R"(check("f", f(1)); puts("x"); fflush(stdout); if (!f(1)) for (;;) *(char*)sbrk(4) = 1;)");
  const Outcome outcome = scan_by_default(project);
  CHECK(outcome.grades() == Words{"KILLED"});
  CHECK_THAT(project.read(outcome.at("/cells/0/log")), Has("[stopped at its first failed check]"));
}

TEST_CASE("the next scan starts with the mutants that hung") {
  const ScannedProject project(
      "int f(int n) { if (n) return 1; return 0; }\nint g(int done) { for (;;) { if (done) break; } return "
      "1; }",
      "int f(int), g(int);", R"(check("f", f(1)); check("g", g(1));)");
  const auto starts_with_the_hang = [&] {
    const Outcome outcome = project.scan({"--operators", "never_fire", "-j1"});
    CHECK(outcome.grades() == Words{"KILLED", "INCONCLUSIVE timeout"});
    const auto ended = [&](const char* log) {
      return std::filesystem::last_write_time(project.root / outcome.at(log));
    };
    return ended("/cells/1/log") <= ended("/cells/0/log");
  };
  CHECK_FALSE(starts_with_the_hang());
  CHECK(starts_with_the_hang());
}
