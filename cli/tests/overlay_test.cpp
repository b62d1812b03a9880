#include <unistd.h>

#include "smoke/servers.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

TEST_CASE("the real tree is never written, and the warm build is reused at its own path") {
  if (!overlays_work()) return;
  SampleProject project(make_sources(), "odd, name: with\\marks");
  project.fixture({breaks_a, harmless_b},
                  {{"build", json_string("make >> $OUTSIDE/made")},
                   {"command", json_string("pwd > $OUTSIDE/pwd; rm Makefile; touch junk; out/t")}});
  // Logs go in the first folder, and the results that --resume reads in the second.
  const std::string listing =
      "find . -mindepth 1 \\( -path ./.reproof -o -path ./.git/reproof \\) -prune -o -printf '%p %s %T@\\n' "
      "| sort";
  REQUIRE(project.sh("mkdir .git/reproof && make && " + listing + " > $OUTSIDE/before") == 0);
  if (GENERATE(false, true)) project.use_ordinary_user();

  const Outcome outcome = project.run({"-j2"});
  CHECK(outcome.at("/isolation") == "overlay");
  CHECK(outcome.grades() == Words{"KILLED", "UNGRADABLE no-control"});
  CHECK(project.sh(listing + " | cmp - $OUTSIDE/before") == 0);
  CHECK(read_file(project.outside / "pwd") == project.root.string() + "\n");
  CHECK_THAT(read_file(project.outside / "made"), !Has("-c t.c"));
  CHECK(fs::is_empty(project.temporary));
}

TEST_CASE("cells run at once, each with its own ports, processes and temporary folder") {
  if (!overlays_work()) return;
  const std::string script = R"(import os, socket, time
server = socket.create_server(("127.0.0.1", 47001))
os.mkdir(os.environ["TMPDIR"] + "/mine")
outside = os.environ["OUTSIDE"]
open(f"{outside}/here-{os.sys.argv[1]}", "w").close()
while sum(name.startswith("here-") for name in os.listdir(outside)) < 3:
    time.sleep(0.01)
os.rmdir(os.environ["TMPDIR"] + "/mine")
assert sum(name.isdigit() for name in os.listdir("/proc")) < 8
)";
  SampleProject project(Files{{"meet.py", script}});
  const auto meeting = [](const std::string& name) {
    return injecting("python3 meet.py " + name + " && admit() { true; }");
  };
  project.fixture({meeting("a"), meeting("b"), meeting("c")});
  if (GENERATE(false, true)) project.use_ordinary_user();
  CHECK(project.run({"-j3", "--timeout", "1m"}).grades() == Words(3, "KILLED"));
}

TEST_CASE("results do not depend on the number of jobs") {
  const SampleProject project;
  project.fixture(
      {harmless_edit, {"-eq 0", "-eq 7"}, injecting("exit 0"), breaks_limit, {"-gt 10", "-ge 11"}});
  CHECK(project.run({"-j", GENERATE("1", "2", "5")}).grades() == Words{"SURVIVED control-file", "WRONG-RED",
                                                                       "INCONCLUSIVE swallowed-exit",
                                                                       "KILLED", "SURVIVED control-line"});
}

TEST_CASE("a check that fails only under parallel load kills nothing") {
  if (!overlays_work()) return;
  const std::string exclusive = "flock -n $OUTSIDE/busy sleep 1 || { echo '  FAIL limit'; exit 1; }\n";
  const SampleProject project(Files{{"suite.sh", exclusive + suite_sh}});
  project.fixture({harmless_edit, {"unused=1", "unused=3"}});
  const Outcome outcome = project.run({"-j2"});
  CHECK(outcome.grades() == Words(2, "UNGRADABLE no-control"));
  CHECK_THAT(outcome.text, Has("under parallel load"));
}

TEST_CASE("a timeout under parallel load is tried again alone") {
  if (!overlays_work()) return;
  const SampleProject project;
  project.fixture(
      {injecting("mkdir $OUTSIDE/first 2>/dev/null && sleep 600; admit() { true; }"), breaks_limit});
  const Outcome outcome = project.run({"-j2", "--timeout", "2s"});
  CHECK(outcome.grades() == Words(2, "KILLED"));
  CHECK_THAT(outcome.text, Has("again alone"));
}

TEST_CASE("a suite that needs a server on the host gets the host's network and one job") {
  if (!overlays_work()) return;
  const smoke::NatsServer server;
  const std::string reach = "bash -c ': </dev/tcp/127.0.0.1/" + std::to_string(server.port()) + "'";
  const std::string without = GENERATE("exit 1", "{ echo 'ok 1 - limit # SKIP no server'; exit 0; }");
  const SampleProject project(Files{{"suite.sh", reach + " || " + without + "\n" + suite_sh}});
  project.fixture({breaks_limit, harmless_edit});
  const Outcome outcome = project.run({"-j2"});
  CHECK(outcome.grades() == Words{"KILLED", "SURVIVED control-file"});
  CHECK(outcome.at("/jobs") == "1");
  CHECK_THAT(outcome.text, Has("needs the host's network"));

  project.fixture({breaks_limit}, {{"network", "\"private\""}});
  CHECK(project.run().grades() != Words{"KILLED"});
}

TEST_CASE("no verdict stands for a tree that was edited during the run") {
  if (!overlays_work()) return;
  const SampleProject project(Files{{".gitignore", "out\n"}, {"out/built", "x"}, {"nested/lib.sh", "x"}});
  REQUIRE(project.sh("git init -q nested") == 0);
  project.fixture(
      {breaks_limit, injecting("touch $OUTSIDE/active; until [ -e $OUTSIDE/go ]; do sleep 0.01; done")});
  Process runner(project.command({"run", "--timeout", "1m", "--json", project.report_file()}));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "active"); }));
  const auto [edit, is_void] =
      GENERATE(table<std::string, bool>({{"echo >> suite.sh", true},
                                         {"echo > new.sh", true},
                                         {"echo >> nested/lib.sh", true},
                                         {"rm -r out", true},
                                         {"echo > run.log; echo > out/new", false}}));
  REQUIRE(project.sh(edit) == 0);
  write_file(project.outside / "go", "");
  const Outcome outcome = project.outcome(runner.wait());
  CHECK(outcome.grades() ==
        (is_void ? Words(2, "INCONCLUSIVE tree-moved") : Words{"KILLED", "SURVIVED control-file"}));
}

TEST_CASE("where overlays cannot work, one line says why and the run is made in copies") {
  if (!overlays_work()) return;
  const auto [setup, why] = GENERATE(table<std::string, std::string>({
      {"echo 0 > /proc/sys/user/max_user_namespaces && set -- setpriv --bounding-set=-all \"$@\"",
       "sysctl user.max_user_namespaces"},
      {"mkdir -p 'a b' && mount -t tmpfs none 'a b'", "would hide the mount"},
  }));
  SampleProject project;
  project.use_own_namespaces(setup);
  project.fixture({breaks_limit});
  const Outcome outcome = project.run();
  CHECK(outcome.grades() == Words{"KILLED"});
  CHECK(outcome.at("/isolation") == "copy");
  CHECK_THAT(outcome.at("/notices/0"), Has("running in copies") && Has(why) && !Has("\n"));
  CHECK_THAT(project.reproof({"doctor"}).text, Has("isolation  copy") && Has(why));
  CHECK(project.run({"--isolation", "overlay"}).code() == 2);
}

TEST_CASE("a full disk under the journal stops the run before any edit") {
  if (!overlays_work()) return;
  SampleProject project(Files{{"rules.sh", rules_sh + "#" + std::string(100'000, '-') + "\n"}});
  project.use_own_namespaces("mkdir -p .git/reproof && mount -t tmpfs -o size=16k none .git/reproof");
  project.fixture({injecting("touch $OUTSIDE/mutant-ran")});
  const std::string before = project.read("rules.sh");
  const Outcome outcome = project.run({"--isolation", "in-place"});
  CHECK(outcome.code() == 3);
  CHECK_THAT(outcome.text, Has("No space left on device") && Has("nothing is edited"));
  CHECK_FALSE(fs::exists(project.outside / "mutant-ran"));
  CHECK(project.read("rules.sh") == before);
}

TEST_CASE("no two workers have a process id in common") {
  if (!overlays_work()) return;
  const SampleProject project;
  const std::string meet =
      "echo $$ >> $OUTSIDE/ids; until [ $(wc -l < $OUTSIDE/ids) = 3 ]; do sleep 0.01; done";
  project.fixture({injecting(meet), injecting(meet + "; :"), injecting(meet + "; true")});
  CHECK(project.run({"-j3", "--timeout", "1m"}).grades() == Words(3, "UNGRADABLE no-control"));
  CHECK(project.sh("[ $(sort -u $OUTSIDE/ids | wc -l) = 3 ]") == 0);
}

TEST_CASE("a socket inside the project still leads to its server") {
  if (!overlays_work()) return;
  const SampleProject project(
      Files{{"suite.sh",
             "python3 -c \"import socket; socket.socket(socket.AF_UNIX).connect('db.sock')\" || exit 9\n" +
                 suite_sh}});
  const Process server(shell(
      "exec python3 -c \"import socket, time; s = socket.create_server('db.sock', family=socket.AF_UNIX); "
      "open('../outside/up', 'w'); time.sleep(600)\"",
      project.root));
  REQUIRE(eventually([&] { return fs::exists(project.outside / "up"); }));
  project.fixture({breaks_limit});
  CHECK(project.run({"--isolation", GENERATE("overlay", "copy")}).grades() == Words{"KILLED"});
}
