// A hang is spared its full time only if it is proved.

#include "testing/catch.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof::testing;

namespace {

/// `loop` leaves at once, unless `done` never fires.
Outcome scan_loop(const std::string& loop, const std::string& before = "") {
  const ScannedProject project(
      "#include <signal.h>\n#include <sys/time.h>\n#include <sys/wait.h>\n#include <time.h>\n"
      "#include <unistd.h>\nvolatile int rung;\nvoid ring(int n) { rung = n; }\nint f(int done) {\n" +
          before + "\n" + loop + " { if (done) break; }\nreturn 0; }",
      "int f(int);", R"(check("f", f(1) == 0);)");
  return project.scan({"--operators", "never_fire"});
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
