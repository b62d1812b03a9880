// Runs without namespaces, as in a container.

#include "smoke/servers.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

std::string checks_alone() { return suite_sh.substr(suite_sh.find('\n')); }

}  // namespace

TEST_CASE("without namespaces, cells run side by side in copies, and the real tree is not written") {
  if (!overlays_work()) return;
  SampleProject project(Files{{"kept", "kept"}, {"folder/inner", "inner"}});
  const auto meeting = [](const std::string& name) {
    return injecting("mkdir -p $OUTSIDE/" + name + " $TMPDIR/" + name +
                     "; rm kept; mv folder moved; touch left\n" +
                     "until [ -e $OUTSIDE/a -a -e $OUTSIDE/b ]; do sleep 0.01; done\n" +
                     "[ $(ls $TMPDIR) = " + name + " ] && admit() { true; }");
  };
  project.fixture(
      {meeting("a"), meeting("b"), harmless_edit},
      {{"command", json_string("git status && cat kept folder/inner && [ ! -e left ] && sh suite.sh")}});
  project.commit();
  const std::string listing =
      "find . -mindepth 1 \\( -name .reproof -o -name .git \\) -prune -o -printf '%p %C@\\n' | sort";
  REQUIRE(project.sh(listing + " > $OUTSIDE/before") == 0);
  project.refuse_namespaces();

  const Outcome outcome = project.run({"-j2", "--timeout", "1m"});
  CHECK(outcome.at("/isolation") == "copy");
  CHECK(outcome.grades() == Words{"KILLED", "KILLED", "SURVIVED control-line"});
  CHECK(project.sh(listing + " | cmp - $OUTSIDE/before") == 0);
  CHECK(fs::is_empty(project.temporary));
}

TEST_CASE("a suite that leads back to the real tree runs in place") {
  if (!overlays_work()) return;
  SampleProject project;
  const std::string real = project.root / "rules.sh";
  Keys top;
  SECTION("by a path in a script") { project.write("suite.sh", ". " + real + checks_alone()); }
  SECTION("by a link, as an editable install does") {
    fs::create_symlink(real, project.outside / "installed.sh");
    project.write("suite.sh", ". $OUTSIDE/installed.sh" + checks_alone());
  }
  SECTION("by a build that only looks at the real file's date") {
    project.write("Makefile", "built.sh: " + real + "\n\tcp $< $@\n");
    project.write("suite.sh", ". ./built.sh" + checks_alone());
    REQUIRE(project.sh("make") == 0);
    top["build"] = "\"make\"";
  }
  project.fixture({breaks_limit, harmless_edit}, top);
  project.refuse_namespaces();

  const Outcome outcome = project.run({"-j2"});
  CHECK(outcome.grades() == Words{"KILLED", "SURVIVED control-file"});
  CHECK_THAT(outcome.text, Has("in a copy, the suite still uses " + real));
  CHECK(project.read("rules.sh") == rules_sh);
  CHECK(project.run({"--isolation", "copy"}).code() == 2);
}

TEST_CASE("a copy borrows installed packages, but a workspace's own package is the copy's") {
  SampleProject project(
      Files{{"suite.sh", ". node_modules/tool/index.sh; . node_modules/@own/rules/rules.sh" + checks_alone()},
            {"node_modules/tool/index.sh", "[ -L node_modules/tool ] || exit 9"},
            {"packages/rules/rules.sh", rules_sh},
            {".gitignore", "node_modules\n"}});
  REQUIRE(project.sh("mkdir node_modules/@own && ln -s ../../packages/rules node_modules/@own") == 0);
  project.fixture({{"-gt 10", "-gt 99", "limit", "packages/rules/rules.sh"}});
  CHECK(project.run({"--isolation", "copy"}).grades() == Words{"KILLED"});

  project.fixture({{"unused=1", "rm node_modules/tool/index.sh", "limit", "packages/rules/rules.sh"}});
  CHECK(project.run({"--isolation", "copy", "-j1"}).grades() == Words{"UNGRADABLE no-control"});
  CHECK(fs::exists(project.root / "node_modules/tool/index.sh"));
}

TEST_CASE("each copy makes its own build, since a build's files may name their folder") {
  SampleProject project(Files{{"suite.sh", ". \"$(cat where)/rules.sh\"" + checks_alone()}});
  const auto meeting = [](const std::string& name) {
    return injecting("touch $OUTSIDE/" + name +
                     "; until [ -e $OUTSIDE/a -a -e $OUTSIDE/b ]; do sleep 0.01; done; admit() { true; }");
  };
  project.fixture({meeting("a"), meeting("b")}, {{"build", "\"[ -e where ] || pwd > where\""}});
  CHECK(project.run({"--isolation", "copy", "-j2", "--timeout", "1m"}).grades() == Words(2, "KILLED"));
}

TEST_CASE("workers that want the same port or server take turns, and no verdict changes") {
  const smoke::NatsServer server;
  const std::string own_port = std::to_string(smoke::NatsServer().port());
  const std::string use = GENERATE(true, false)
                              ? "create_server(('127.0.0.1', " + own_port + "))"
                              : "create_connection(('127.0.0.1', " + std::to_string(server.port()) + "))";
  // It holds on until another worker has come as far.
  const SampleProject project(
      Files{{"use.py", R"(import fcntl, os, socket, time
outside = os.environ["OUTSIDE"]
with open(outside + "/arrivals", "a") as arrivals:
    arrivals.write("x")
held = socket.)" + use + R"(
lock = open(outside + "/lock", "w")
fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
while os.path.getsize(outside + "/arrivals") == 2:
    time.sleep(0.01)
time.sleep(0.3)
)"},
            {"suite.sh", "python3 use.py || { echo '  FAIL limit'; exit 1; }\n" + suite_sh}});
  project.fixture({harmless_edit, {"unused=1", "unused=3"}, breaks_limit});
  const Outcome outcome = project.run({"--isolation", "copy", "-j2", "--timeout", "1m"});
  CHECK(outcome.grades() == Words{"SURVIVED control-file", "SURVIVED control-file", "KILLED"});
  CHECK_THAT(outcome.text,
             Has("running one cell at a time: two cells wanted") && !Has("under parallel load"));
}
