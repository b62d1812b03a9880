#include <csignal>

#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

constexpr auto cpp = ScannedProject::Language::Cpp20;

/// The outcome of schemata, once rebuilds have given the same verdicts.
Outcome agreed(const ScannedProject& project, Words flags = {}) {
  Outcome fast = project.scan(flags);
  flags.insert(flags.end(), {"--strategy", "rebuild"});
  const Outcome slow = project.scan(flags);
  INFO(fast.text << slow.text);
  CHECK(column(fast, "id") == column(slow, "id"));
  CHECK(column(fast, "verdict") == column(slow, "verdict"));
  CHECK(column(slow, "switched") == Words(column(slow, "id").size(), "false"));
  return fast;
}

ScannedProject one_guard(const std::string& checks) {
  return {
      "int f(int n) { if (n) return 1; return 0; }",
      "#include <pthread.h>\n#include <stdlib.h>\n#include <sys/wait.h>\n#include <unistd.h>\nint f(int n);",
      checks};
}

}  // namespace

TEST_CASE("both strategies tell killed, survived and unreached apart, and leave the tree as it was") {
  const std::string isolation = GENERATE(from_range(isolation_modes()));
  const ScannedProject project(R"(
int admit(int size, int closed) {
  if (closed) return 1;
  if (size > 10) return 2;
  return 0;
}
int unused(int busy) { if (busy) return 1; return 0; })",
                               "int admit(int, int);",
                               R"(check("closed", admit(1, 1) == 1); check("open", admit(1, 0) == 0);)");
  const std::string before = project.read("lib.c");
  REQUIRE(project.sh("make") == 0);
  const Outcome outcome = agreed(project, {"--isolation", isolation});
  CHECK(outcome.code() == 1);
  CHECK(of(outcome, "never_fire", "closed") == "KILLED");
  CHECK(of(outcome, "never_fire", "closed", "redChecks") == R"(["closed"])");
  CHECK(of(outcome, "never_fire", "size > 10", "why") == "`size > 10` was never true");
  CHECK(of(outcome, "gt_to_ge", "size > 10", "why") == "`size` was never exactly 10");
  CHECK(of(outcome, "gt_to_ge", "size > 10", "runs") == "0");
  CHECK(of(outcome, "negate", "busy") == "UNREACHED");
  CHECK(column(outcome, "switched") == Words(10, "true"));
  CHECK(project.read("lib.c") == before);
  CHECK(project.sh("./t && ! grep -q reproof t lib.o && ! test -e .reproof/switch") == 0);
}

TEST_CASE("every operator builds and agrees under strict C89") {
  const ScannedProject project(
      R"(
static int calls;
static void note(void) { ++calls; }
int sum(const int* v, int n) {
  int i, total = 0;
  for (i = 0; i < n && i >= 0; i++) total += v[i] % 5 * -2;
  note();
  return !total ? __LINE__ : total + calls;
})",
      "int sum(const int*, int);",
      R"(int v[] = {7, 0, 0}; check("sum", sum(v, 1) == -3); check("line", sum(v, 0) == 9);)");
  const Outcome outcome = agreed(project, {"--operators", "cxx_default,removal"});
  CHECK(column(outcome, "switched") == Words(11, "true"));
  CHECK(outcome.at("/counts/ERROR") == "0");
  CHECK(of(outcome, "remove_void_call", "note()") == "KILLED");
}

TEST_CASE("what cannot be switched is rebuilt alone") {
  const ScannedProject project(R"(
static int* find(int n) { static int one = 1; return n ? &one : nullptr; }
int declared(int n) { if (int* p = find(n)) return *p; return -1; }
constexpr auto folded = [](int k) { if (k > 7) return 1; return 0; };
static_assert(folded(1) < 2);
int through_lambda(int n) { return folded(n); }
static int at_load(bool skip) { if (skip) return 0; return 7; }
int loaded = at_load(false);)",
                               "int declared(int); int through_lambda(int); extern int loaded;\n"
                               "constexpr int clamp(int n) { if (n > 5) return 5; return n; }\n"
                               "constexpr int spare(int n) { if (n > 6) return 6; return n; }\n"
                               "template <class T> T sign(T n) { if (n < 0) return -1; return 1; }",
                               R"(volatile int one = 1; check("declared", declared(1) == 1);
check("lambda", through_lambda(8) == 1); check("load", loaded == 7); check("clamp", clamp(one) == 1);
check("sign", sign(-1) == -1 && sign(1L) == 1);)",
                               cpp);
  const Outcome outcome = agreed(project, {"--operators", "never_fire"});
  CHECK(column(outcome, "original") == Words{"int* p = find(n)", "k > 7", "skip", "n > 5", "n > 6", "n < 0"});
  CHECK(column(outcome, "switched") == Words{"true", "false", "true", "false", "false", "true"});
  CHECK(outcome.grades() ==
        Words{"KILLED", "KILLED", "SURVIVED never-differed", "SURVIVED reached", "UNREACHED", "KILLED"});
}

TEST_CASE("code that runs during the build is rebuilt") {
  const ScannedProject project = one_guard(
      R"(if (argc > 1) return printf("%d\n", f(1)) < 0; check("made", !system("grep -q 1 made.o"));)");
  const Outcome outcome = agreed(project, {"--build", "make && ./t make > made.o", "--operators", "negate"});
  CHECK(outcome.grades() == Words{"KILLED"});
}

TEST_CASE("the switch holds in a thread, a crashed fork and a child with no environment") {
  const std::string checks = GENERATE(
      R"(pthread_t t; void* got; pthread_create(&t, 0, (void* (*)(void*))f, &t); pthread_join(t, &got);
         check("thread", (char)(long)got == 1);)",
      R"(int s; if (!fork()) { if (f(1)) kill(getpid(), 15); _exit(0); } wait(&s); check("fork", s != 0);)",
      R"(if (argc > 1) return f(1); check("child", system("cd / && env -i \"$OLDPWD/t\" child") == 256);)");
  const Outcome outcome = one_guard(checks).scan({"--operators", "never_fire,always_fire"});
  CHECK(outcome.grades() == Words{"SURVIVED never-differed", "KILLED"});
}

TEST_CASE("a crash kills, and an endless loop does not") {
  const ScannedProject project(R"(
int get(int* p) { if (!p) return 0; return *p; }
unsigned spin(int stop) { unsigned n; for (n = 0;; ++n) { if (stop) return n; } })",
                               "int get(int*); unsigned spin(int);",
                               R"(check("null", get(0) == 0); check("spin", spin(1) == 0);)");
  const Outcome outcome = project.scan({"--operators", "never_fire", "--timeout", "4s"});
  CHECK(outcome.grades() == Words{"KILLED", "INCONCLUSIVE timeout"});
  CHECK_THAT(of(outcome, "never_fire", "!p", "why"), Has("crashed with signal 11"));
  CHECK_THAT(outcome.text, Has("1 of 2 mutants were left ungraded"));
  CHECK(outcome.code() == 1);
}

TEST_CASE("a mutant on which the probes disagree is run") {
  // The fourth run, which is the second probe, is the only one to leave the guard out.
  const ScannedProject project = one_guard(R"(check("f", argc > 1 || f(1) == 1);)");
  const Outcome outcome = project.scan(
      {"-j1", "--unconfined", "--operators", "always_fire", "--command",
       "echo >> $OUTSIDE/runs; if [ $(wc -l < $OUTSIDE/runs) = 4 ]; then ./t skip; else ./t; fi"});
  CHECK(outcome.grades() == Words{"SURVIVED reached"});
  CHECK(outcome.at("/cells/0/runs") == "1");
}

TEST_CASE("a suite that minds the switch, or removes it, gets rebuilds") {
  const std::string command = GENERATE("./t && ! grep -q reproof_on t", "./t && rm -rf .reproof");
  const Outcome outcome =
      one_guard(R"(check("f", f(1) == 1);)").scan({"--operators", "negate", "--command", command});
  CHECK(outcome.grades() == Words{"KILLED"});
  CHECK_THAT(outcome.text, Has("each mutant gets its own build"));
}

TEST_CASE("a red suite or a broken build grades nothing") {
  const ScannedProject project = one_guard(R"(check("f", f(1) == 0);)");
  CHECK(project.scan().code() == 4);
  CHECK(project.scan({"--build", "false"}).code() == 4);
}

TEST_CASE("a scan that is killed in place leaves no schemata") {
  const ScannedProject project = one_guard(R"(check("f", f(1) == 1);)");
  const std::string before = project.read("lib.c");
  const bool guardian_dies = GENERATE(false, true);
  const Process scan(project.command(
      {"scan", "--isolation", "in-place", "--writable", project.outside, "--build", "make", "--command",
       "if grep -q reproof_on lib.c; then touch $OUTSIDE/running; sleep 300; fi"}));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "running"); }));
  REQUIRE(contains(project.read("lib.c"), "reproof_on"));
  if (guardian_dies) {
    kill_everything_under(scan.pid());
  } else {
    scan.signal(SIGKILL);
    CHECK(eventually([&] { return project.read("lib.c") == before; }));
  }
  CHECK(eventually([&] { return project.reproof({"recover"}).code() == 0; }));
  CHECK(project.read("lib.c") == before);
  CHECK(project.sh("./t && ! grep -q reproof t") == 0);
}

TEST_CASE("code that only the compiler runs is never called unreached") {
  const ScannedProject project(
      "constexpr int f(int n) { if (n > 5) return 5; return n; }\nstatic_assert(f(1) == 1);", "", "", cpp);
  CHECK(project.scan({"--operators", "never_fire,negate"}).grades() ==
        Words{"ERROR build-failed", "UNGRADABLE no-control"});
}

TEST_CASE("a check that fails with no mutant cannot kill, and the others still can") {
  if (!overlays_work()) return;
  // The third run, which is one of the two probes, fails "zero".
  const ScannedProject project =
      one_guard(R"(check("one", f(1) == 1); check("zero", f(0) == 0 && argc == 1);)");
  const std::string command =
      "if (cd $OUTSIDE; ! mkdir 1 && ! mkdir 2 && mkdir 3); then ./t fail; else ./t; fi";
  const Outcome outcome =
      project.scan({"-j2", "--unconfined", "--operators", "never_fire,always_fire", "--command", command});
  CHECK(outcome.grades() == Words{"INCONCLUSIVE flaky", "KILLED"});
  CHECK(column(outcome, "switched") == Words(2, "true"));
}

TEST_CASE("in place, a file that one switched mutant leaves does not kill the next") {
  const ScannedProject project(
      "int f(int n) { if (n) return 1; return 0; }\nint g(int n) { if (n) return 1; return 0; }",
      "int f(int); int g(int);",
      R"(check("clean", remove("left") != 0); if (!f(1)) fopen("left", "w"); g(1);)");
  CHECK(project.scan({"--isolation", "in-place", "--operators", "negate"}).grades() ==
        Words(2, "SURVIVED reached"));
}

TEST_CASE("a header's mutant is compiled although the build does not track the header") {
  const ScannedProject project("int f(int n) { return big(n); }",
                               "int f(int);\nstatic __inline int big(int n) { if (n) return 1; return 0; }",
                               R"(check("f", f(1) == 1);)");
  REQUIRE(project.sh("sed -i 's/ lib.h//' Makefile") == 0);
  CHECK(agreed(project, {"--operators", "never_fire,always_fire"}).at("/counts/KILLED") == "1");
}

TEST_CASE("a suite that caches its result gets rebuilds") {
  const ScannedProject project = one_guard(R"(check("f", f(1) == 1);)");
  project.write("Makefile", project.read("Makefile") + "stamp.o: t\n\t./t && touch $@\n");
  CHECK(project.scan({"--isolation", "in-place", "--operators", "negate", "--command", "make stamp.o"})
            .grades() == Words{"KILLED"});
}

TEST_CASE("a mutant that raises a warning builds alone and in an emitted fixture") {
  const ScannedProject project("int f(int n) {\n  if (n > 0) return 1;\n  return f(n + 1) + 1;\n}",
                               "int f(int);", R"(check("f", argc > 0); fflush(stdout); f(1);)");
  CHECK(agreed(project, {"--operators", "never_fire"}).grades() == Words{"KILLED"});

  const ScannedProject bounds(
      "static int a[2];\nint f(unsigned n) {\n  if (n >= 2) return -1;\n  return a[n]++;\n}",
      "int f(unsigned);", R"(check("f", f(1) == 0);)");
  REQUIRE(bounds.sh("sed -i 's/-Wall/-O2 -Wall/' Makefile") == 0);
  REQUIRE(bounds.scan({"--operators", "negate", "--emit-fixture", "a.mutations.json"}).code() == 0);
  CHECK(bounds.run({"--timeout", "2m"}).grades() == Words{"KILLED"});
}

TEST_CASE("the flag --since keeps the id of a twin") {
  const ScannedProject project("int f(int n) {\n  if (n) return 1;\n  if (n) return 2;\n  return 0;\n}", "",
                               "");
  project.commit();
  REQUIRE(project.sh("sed -i 's/return 2/return 3/' lib.c") == 0);
  CHECK(column(project.scan({"--list", "--operators", "negate", "--since", "HEAD"}), "id") ==
        Words{column(project.scan({"--list", "--operators", "negate"}), "id").at(1)});
}
