// A generated mutant harms nothing, with namespaces and without.

#include <unistd.h>

#include "smoke/servers.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/scanned_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// Its one mutant runs `harm`, and is then killed. The suite runs `usual` in any case.
struct HarmfulProject : ScannedProject {
  HarmfulProject(const std::string& harm, bool has_namespaces, const std::string& usual = "true")
      : ScannedProject("int f(int stop) { if (stop) return 0; return system(\"sh harm.sh\") || 1; }",
                       "#include <stdlib.h>\nint f(int);",
                       R"(check("usual", !system("sh usual.sh")); check("f", f(1) == 0);)") {
    write("harm.sh", harm);
    write("usual.sh", usual);
    write("kept", "kept");
    write_file(outside / "precious", "precious");
    commit();
    if (!has_namespaces) refuse_namespaces();
    wrapper.insert(wrapper.begin(), {"env", "HOME=" + outside.string()});
  }

  [[nodiscard]] Outcome scan_guard(Words flags = {}) const {
    flags.insert(flags.end(), {"--operators", "never_fire"});
    return scan(flags);
  }
};

std::string reach(const smoke::NatsServer& server) {
  return "bash -c ': </dev/tcp/127.0.0.1/" + std::to_string(server.port()) + "'";
}

/// Two mutants that no check sees.
ScannedProject two_survivors(const std::string& checks) {
  return {"int f(int n) { if (n) return 1; return 0; }\nint g(int n) { if (n) return 1; return 0; }",
          "#include <stdlib.h>\nint f(int), g(int);", checks};
}

}  // namespace

TEST_CASE("a generated mutant changes no file, in the project or outside") {
  if (!overlays_work()) return;
  const bool has_namespaces = GENERATE(true, false);
  const Words flags = GENERATE(Words{}, Words{"--strategy", "rebuild"}, Words{"--isolation", "in-place"});
  const std::string name = "/dev/shm/reproof-test-" + std::to_string(::getpid());
  const HarmfulProject project(
      "chmod 0 $HOME/precious; touch -d 2001-01-01 $HOME/precious; echo x > $HOME/precious\n"
      "rm -f $HOME/precious; mkdir $HOME/new; touch new " +
          name + "; rm -rf kept Makefile .git/refs",
      has_namespaces);
  const std::string listing =
      "find . $HOME/precious -mindepth 0 \\( -name .reproof -o -name reproof \\) -prune -o -type f -printf "
      "'%p %m %s %T@\\n' | sort";
  REQUIRE(project.sh("export HOME=$OUTSIDE; make && " + listing + " > $TMPDIR/before") == 0);
  CHECK(project.scan_guard(flags).grades() == Words{"KILLED"});
  CHECK(project.sh("export HOME=$OUTSIDE; " + listing + " | cmp - $TMPDIR/before && make -q && ./t") == 0);
  CHECK_FALSE(fs::exists(project.outside / "new"));
  CHECK_FALSE(fs::remove(name));
}

TEST_CASE("init and add confine their mutants too") {
  if (!overlays_work()) return;
  SampleProject project(
      Files{{"rules.sh",
             "admit() {\n  [ \"$1\" -gt 10 ] && return 1\n  [ $1 = 11 ] && sh harm.sh\n  return 0\n}\n"},
            {"harm.sh", "rm $OUTSIDE/precious"},
            {"suite.sh", ". ./rules.sh; admit 11 && echo '  FAIL limit' && exit 1; echo '  ok   limit'"}});
  write_file(project.outside / "precious", "");
  project.fixture({});
  if (GENERATE(false, true)) project.refuse_namespaces();
  CHECK(project.reproof({"add", "rules.sh:2", "--yes"}).code() == 0);
  CHECK_THAT(project.reproof({"init", "b.mutations.json", "--command", "sh suite.sh"}).text, Has("Wrote"));
  CHECK(fs::exists(project.outside / "precious"));
}

TEST_CASE("only --writable or --unconfined lets a mutant's writes out") {
  if (!overlays_work()) return;
  const HarmfulProject project("rm $HOME/precious", GENERATE(true, false));
  CHECK(project.scan_guard(GENERATE(Words{"--writable", "../outside"}, Words{"--unconfined"})).grades() ==
        Words{"KILLED"});
  CHECK_FALSE(fs::exists(project.outside / "precious"));
}

TEST_CASE("a build folder that --writable opens keeps no mutant") {
  if (!overlays_work()) return;
  const HarmfulProject project("", GENERATE(true, false));
  const std::string build = "mkdir -p $OUTSIDE/out && cc lib.c test.c -o $OUTSIDE/out/t";
  CHECK(project.scan_guard({"--writable", "../outside", "--build", build, "--command", "$OUTSIDE/out/t"})
            .grades() == Words{"KILLED"});
  CHECK(project.sh("$OUTSIDE/out/t && ! grep -q reproof_on $OUTSIDE/out/t") == 0);
}

TEST_CASE("a suite's own writes outside are thrown away, or without namespaces refused by name") {
  if (!overlays_work()) return;
  const bool has_namespaces = GENERATE(true, false);
  const HarmfulProject project("", has_namespaces, "mkdir $HOME/state");
  const Outcome outcome = project.scan_guard();
  CHECK_FALSE(fs::exists(project.outside / "state"));
  CHECK(outcome.code() == (has_namespaces ? 0 : 4));
  if (!has_namespaces) CHECK_THAT(outcome.text, Has("--writable " + project.outside.string()));
}

TEST_CASE("tmpfile works under Landlock, although it ignores TMPDIR") {
  if (!overlays_work()) return;
  ScannedProject project = two_survivors(R"(check("file", tmpfile() != 0); f(1); g(1);)");
  project.refuse_namespaces();
  CHECK(project.scan({"--operators", "never_fire"}).grades() == Words(2, "SURVIVED reached"));
}

TEST_CASE("a generated mutant reaches no server of the host, unless --network says so") {
  if (!overlays_work()) return;
  const smoke::NatsServer server;
  const HarmfulProject project("", GENERATE(true, false), reach(server));
  const Outcome refused = project.scan_guard();
  CHECK(refused.code() == 4);
  CHECK_THAT(refused.text, Has("port " + std::to_string(server.port()) + ", which `--network host` allows"));
  CHECK(project.scan_guard({"--network", "host"}).grades() == Words{"KILLED"});
}

TEST_CASE("a skipped test does not move mutants to the host's network") {
  if (!overlays_work()) return;
  const smoke::NatsServer server;
  const HarmfulProject project("", GENERATE(true, false),
                               reach(server) + " && exit 1; echo 'ok 1 - db # SKIP no server'");
  const Outcome outcome = project.scan_guard();
  CHECK(outcome.grades() == Words{"KILLED"});
  CHECK_THAT(outcome.text, Has("the suite skips checks") && Has("--network host"));
}

TEST_CASE("a generated mutant reaches its own sockets, and not the host's") {
  if (!overlays_work()) return;
  const std::string python = "python3 -c \"import os, socket, time; unix = socket.AF_UNIX; ";
  const HarmfulProject project(
      "", GENERATE(true, false),
      python +
          "path = os.environ['TMPDIR'] + '/s'; s = socket.create_server(path, family=unix); "
          "socket.socket(unix).connect(path); "
          "t = socket.create_server(('127.0.0.1', 0)); socket.create_connection(t.getsockname()); "
          "assert socket.socket(unix).connect_ex(os.environ['OUTSIDE'] + '/db.sock') != 0\"");
  const Process server(shell("exec " + python + "s = socket.create_server('" +
                                 (project.outside / "db.sock").string() +
                                 "', family=unix); open('up', 'w'); time.sleep(600)\"",
                             project.outside));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "up"); }));
  CHECK(project.scan_guard().grades() == Words{"KILLED"});
  CHECK(project.scan_guard({"--network", "host"}).code() == 4);
}

TEST_CASE("a generated mutant's memory and writing are bounded") {
  if (!overlays_work()) return;
  const auto [harm, flags, grade] = GENERATE(table<std::string, Words, std::string>(
      {{"python3 -c 'import time; x = b\"x\" * 1_200_000_000; time.sleep(60)'", {}, "INCONCLUSIVE memory"},
       {"python3 -c 'import time; x = b\"x\" * 300_000_000; time.sleep(60)'",
        {"--memory", "0.2G"},
        "INCONCLUSIVE memory"},
       {"for n in $(seq 600); do head -c 10M /dev/zero > big; done", {}, "INCONCLUSIVE disk"}}));
  CHECK(HarmfulProject(harm, GENERATE(true, false)).scan_guard(flags).grades() == Words{grade});
}

TEST_CASE(
    "without namespaces, switched mutants run side by side with the sources restored, and share no file") {
  if (!overlays_work()) return;
  ScannedProject project = two_survivors(R"(f(1); g(1); check("own file", !system("sh own.sh"));)");
  project.write("own.sh", "echo $$ > results/id; sleep 0.2; [ $(cat results/id) = $$ ]");
  project.write("results/id", "mine");
  project.refuse_namespaces();
  Process scan(project.command({"scan", "--operators", "never_fire", "--build", "make", "--command", "./t",
                                "--timeout", "2m", "-j2", "--json", project.report_file()}));
  CHECK(eventually([&] {
    return fs::exists(project.root / "t") && !contains(project.read("lib.c"), "reproof_on") &&
           contains(try_read_file(project.root / "t").value_or(""), "reproof_on");
  }));
  const Outcome outcome = project.outcome(scan.wait());
  CHECK(outcome.grades() == Words(2, "SURVIVED reached"));
  CHECK(outcome.at("/jobs") == "2");
  CHECK_THAT(outcome.at("/notices"), !Has("at a time"));
  CHECK(project.read("results/id") == "mine");
  CHECK_FALSE(fs::exists(project.root / "t"));
}

TEST_CASE(
    "without namespaces, a suite that writes by a full path or takes a fixed port runs one mutant at a "
    "time") {
  if (!overlays_work()) return;
  ScannedProject project = two_survivors(R"(f(1); g(1); check("alone", !system("sh alone.sh"));)");
  const std::string file = project.root / "id";
  const std::string port = std::to_string(smoke::NatsServer().port());
  project.write("alone.sh",
                GENERATE_COPY("echo $$ > " + file + "; sleep 0.2; [ $(cat " + file + ") = $$ ]",
                              "python3 -c \"import socket, time; s = socket.create_server(('127.0.0.1', " +
                                  port + ")); time.sleep(0.5)\""));
  project.refuse_namespaces();
  CHECK(project.scan({"--operators", "never_fire", "-j2"}).grades() == Words(2, "SURVIVED reached"));
  CHECK_FALSE(fs::exists(file));
}

TEST_CASE("without namespaces, a command that compiles the sources itself still finds the switches") {
  if (!overlays_work()) return;
  const HarmfulProject project("", false);
  const Outcome outcome = project.scan_guard({"--command", "cc lib.c test.c -o $TMPDIR/t && $TMPDIR/t"});
  CHECK(outcome.grades() == Words{"KILLED"});
  CHECK(column(outcome, "switched") == Words{"true"});
  CHECK(project.sh("git diff --quiet") == 0);
}

TEST_CASE("where nothing can confine a mutant, a scan is refused and names the flag") {
  if (!overlays_work()) return;
  HarmfulProject project("", false);
  // A filter of the caller's that hides Landlock, as an old container runtime's does.
  project.wrapper.insert(project.wrapper.end(), {"python3", "-c", R"(import ctypes, os, sys
seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))
assert seccomp.seccomp_rule_add(rules, 0x50000 | 38, 444, 0) == 0 == seccomp.seccomp_load(rules)
os.execv(sys.argv[1], sys.argv[1:]))"});
  const Outcome outcome = project.scan_guard();
  CHECK(outcome.code() == 2);
  CHECK_THAT(outcome.text, Has("no Landlock") && Has("--unconfined"));
  CHECK(project.scan_guard({"--unconfined"}).grades() == Words{"KILLED"});
}

TEST_CASE("bad confinement flags name their cause") {
  const auto [flags, cause] =
      GENERATE(table<Words, std::string>({{{"--writable", "absent"}, "absent is not a folder"},
                                          {{"--writable", "/"}, "--unconfined"},
                                          {{"--memory", "lots"}, "--memory takes"},
                                          {{"--memory", "0"}, "--memory takes"},
                                          {{"--network", "none"}, "private or host"}}));
  const Outcome outcome = two_survivors("").scan(flags);
  CHECK(outcome.code() == 2);
  CHECK_THAT(outcome.text, Has(cause));
}

TEST_CASE("without namespaces, a suite that searches for its cases finds them in every worker") {
  if (!overlays_work()) return;
  ScannedProject project = two_survivors(R"(f(1); g(1); if (argc > 1) check("case", f(1) && g(1));)");
  project.write("cases/one", "");
  project.refuse_namespaces();
  const std::string command = "./t && for case in $(find cases -type f); do ./t $case || exit 1; done";
  CHECK(project.scan({"--operators", "never_fire", "-j2", "--command", command}).grades() ==
        Words(2, "KILLED"));
}

TEST_CASE("without namespaces, what the user changes after the build is not undone with it") {
  if (!overlays_work()) return;
  ScannedProject project = two_survivors("f(1); g(1);");
  project.write("version", "1");
  project.refuse_namespaces();
  const std::string wait = "./t; until [ -e $OUTSIDE/go ]; do sleep 0.01; done";
  Process scan(project.command({"scan", "--operators", "never_fire", "--timeout", "2m", "--command", wait,
                                "--build", "touch version && mkdir -p out && make"}));
  REQUIRE(eventually([&] { return fs::exists(project.root / ".reproof/logs/schemata-1.log"); }));
  project.write("version", "2");
  project.write("out/notes", "mine");
  write_file(project.outside / "go", "");
  scan.wait();
  CHECK(project.read("version") == "2");
  CHECK(project.read("out/notes") == "mine");
  CHECK(project.sh("./t && ! grep -q reproof_on t") == 0);
}

TEST_CASE("a temporary file that only the mutant makes does not kill it") {
  if (!overlays_work()) return;
  ScannedProject project(
      "int f(int small) { char name[] = \"/tmp/spillXXXXXX\"; if (small) return 1; return mkstemp(name) >= "
      "0; }",
      "#include <stdlib.h>\nint f(int);", R"(check("f", f(1));)");
  if (GENERATE(false, true)) project.refuse_namespaces();
  CHECK(project.scan({"--operators", "never_fire"}).grades() == Words{"SURVIVED reached"});
}

TEST_CASE("without namespaces, CTest runs side by side although its files name the real tree") {
  if (!overlays_work()) return;
  ScannedProject project = two_survivors(R"(f(1); g(1); check("log", !system("touch log"));)");
  const std::string root = project.root;
  project.write("DartConfiguration.tcl", "BuildDirectory: " + root + "\n");
  project.write("CTestTestfile.cmake", "add_test(t \"" + root +
                                           "/t\")\nset_tests_properties(t PROPERTIES WORKING_DIRECTORY \"" +
                                           root + "\")\n");
  project.refuse_namespaces();
  const Outcome outcome = project.scan({"--operators", "never_fire", "-j2", "--command", "ctest"});
  CHECK(outcome.grades() == Words(2, "SURVIVED reached"));
  CHECK_THAT(outcome.at("/notices"), !Has("at a time"));
}
