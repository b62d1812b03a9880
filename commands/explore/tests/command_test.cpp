// `reproof explore`, from outside, on a real redis-server.

#include <regex>
#include "relay/tests/programs.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/locations.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// The second client starts 200 ms after the first. In a project's first run it also waits for the first to
/// end, so that the plain order is the same on a slow machine.
const std::string suite_py = R"(
import os, socket, sys, threading, time
class Redis:
    def __init__(self):
        self.socket = socket.create_connection(("127.0.0.1", int(os.environ["REPROOF_RELAY_PORT"])))
        self.replies = self.socket.makefile()
    def __call__(self, line):
        self.socket.sendall(line.encode() + b"\r\n")
        reply = self.replies.readline().strip()
        if not reply: raise OSError("closed")
        if reply == "*1": return self.replies.readline()
        return self.replies.readline().strip() if reply[0] == "$" and reply != "$-1" else reply[1:]
def retried(line):
    try: return Redis()(line)
    except OSError: return Redis()(line)
key = "<b>:" + os.urandom(8).hex()
exec(open("app.py").read())
retried(f"SET {key} 0")
first = threading.Thread(target=add)
first.start()
mark = os.environ["OUTSIDE"] + "/ran"
if not os.path.exists(mark): first.join()
open(mark, "a").close()
time.sleep(0.2)
add()
first.join()
ok = retried(f"GET {key}") == "2"
print("  ok   counted" if ok else "  FAIL counted")
sys.exit(not ok)
)";

const std::string racy_py = R"py(
def add():
    r = Redis()
    r(f"SET {key} {int(r(f'GET {key}')) + 1}")
)py";
const std::string atomic_py = "def add(): retried(f'INCR {key}')\n";

struct Service : SampleProject {
  explicit Service(const std::string& app)
      : SampleProject({{"suite.py", suite_py}, {"app.py", app}}),
        redis(
            [&](const std::string& port) {
              return Command{.argv = {"redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""},
                             .directory = outside};
            },
            "Ready to accept") {}

  [[nodiscard]] Outcome explore(Words flags, const Words& test = {"python3", "suite.py"}) const {
    flags.insert(flags.begin(), {"explore", "--json", report_file(), "--timeout", "5m"});
    flags.emplace_back("--");
    flags.insert(flags.end(), test.begin(), test.end());
    const Outcome ended = reproof(flags);
    return outcome(ended.status, ended.text);
  }

  [[nodiscard]] Words relayed(Words flags = {}) const {
    flags.insert(flags.end(), {"--protocol", "redis", "--upstream", redis.address()});
    return flags;
  }

  relay::test::FixedPortServer redis;
};

bool can_run() { return have({"python3", "redis-server"}); }

}  // namespace

TEST_CASE("a race on a random key is found, reported and replayed") {
  if (!can_run()) return;
  const Service service(racy_py);
  const Outcome found = service.explore(
      service.relayed({"--save", "lost.json", "--html", "r.html", "--junit", "r.xml", "--markdown", "r.md"}));
  INFO(found.text);
  REQUIRE(found.code() == 1);
  CHECK(found.at("/outcome") == "found");
  CHECK(found.at("/findings/0/redChecks/0") == "counted");
  CHECK_THAT(found.at("/findings/0/steps/1"),
             Has("client 2  GET <b>:") && Has("moved ahead of client 1's SET"));
  CHECK_THAT(found.text, Has("replay: reproof explore --replay lost.json --protocol redis"));
  CHECK_THAT(service.read("r.html"), Has("<th>client 2</th>") && Has("GET &lt;b&gt;:") && !Has("<b>"));
  CHECK_THAT(service.read("r.xml"), Has("<failure") && Has("moved ahead"));
  CHECK_THAT(service.read("r.md"), Has("## reproof explore: FOUND") && Has("```text\nclient 1  GET"));

  CHECK(service.explore(service.relayed({"--replay", "lost.json"})).at("/outcome") == "found");
  service.write("app.py", atomic_py);
  const Outcome other = service.explore(service.relayed({"--replay", "lost.json"}));
  CHECK(other.code() == 1);
  CHECK(other.at("/reason") == "diverged");
}

TEST_CASE("a race between clients that share one connection is found and replayed") {
  if (!can_run()) return;
  const Service service(R"py(
shared, sending, turns = Redis(), threading.Lock(), [threading.Event()]
turns[0].set()
def ask(line):
    with sending:
        shared.socket.sendall(line.encode() + b"\r\n")
        before, own = turns[-1], threading.Event()
        turns.append(own)
    before.wait()
    reply = shared.replies.readline()
    if reply[0] == "$": reply = shared.replies.readline()
    own.set()
    return reply
def add(): ask(f"SET {key} {int(ask(f'GET {key}')) + 1}")
)py");
  const Outcome found = service.explore(service.relayed({"--save", "lost.json"}));
  CHECK_THAT(found.text, Has("FOUND after") && Has("sent ahead of the SET on the same connection"));
  CHECK(service.explore(service.relayed({"--replay", "lost.json"})).at("/outcome") == "found");
}

TEST_CASE("right code is exhausted, until a reply is lost") {
  if (!can_run()) return;
  const Service service(atomic_py);
  const Outcome orders = service.explore(service.relayed());
  INFO(orders.text);
  CHECK(orders.code() == 0);
  CHECK(orders.at("/exhausted") == "true");
  const Outcome lost = service.explore(service.relayed({"--faults", "lost-reply"}));
  INFO(lost.text);
  // Earlier steps of the same client may come first.
  CHECK(std::regex_search(lost.at("/findings/0/steps"), std::regex(R"(INCR \S+ +the reply is lost)")));
}

TEST_CASE("a smoke's own relay is explored inside its rule's window, in parallel") {
  if (!can_run() || !have({"curl"})) return;
  const Service service(racy_py);
  service.write("smoke.sh", shell_quote((bin_dir() / "reproof").string()) +
                                " relay --protocol redis --upstream " + service.redis.address() +
                                R"sh( 3>&- | {
  IFS='":' read -r _ _ _ _ _ port _ _ _ _ host control _
  [ -z "$1" ] || curl -sf --noproxy '*' "$host:$control/proxies/default/rules" -d '{"name": "w", "action": "explore"}'
  REPROOF_RELAY_PORT=$port python3 suite.py
  echo $? >&3
} &
)sh");
  // The relay is left running, for reproof to end.
  const std::string line = "exit $(sh smoke.sh \"$@\" 3>&1 >&2 | head -1)";
  const Outcome found = service.explore({"--jobs", "2"}, {"sh", "-c", line, "sh", "armed"});
  INFO(found.text);
  CHECK(found.at("/outcome") == "found");
  CHECK(service.explore({}, {"sh", "-c", line}).at("/reason") == "no-traffic");
}

TEST_CASE("a test that fails by itself exits 4 and shows its output") {
  const Outcome red = SampleProject().reproof({"explore", "--", "sh", "-c", "echo it broke; exit 3"});
  CHECK(red.code() == 4);
  CHECK_THAT(red.text, Has("RED BASELINE with no interference: exit 3") && Has("| it broke"));
}

TEST_CASE("bad flags and schedules are refused with their cause") {
  const SampleProject project(Files{{"new.json", R"({"scheduleVersion": 2})"},
                                    {"loop.json", R"({"scheduleVersion": 1, "patienceMs": 1, "failing":
                                 [{"request": "a", "mark": 0, "arrival": 1, "follows": 1}]})"}});
  const auto refusal = [&](Words flags) {
    flags.insert(flags.begin(), "explore");
    flags.insert(flags.end(), {"--", "true"});
    const Outcome outcome = project.reproof(flags);
    CHECK(outcome.code() == 2);
    return outcome.text;
  };
  CHECK_THAT(refusal({"--upstream", "127.0.0.1:1"}), Has("one --protocol for each --upstream"));
  CHECK_THAT(refusal({"--protocol", "raw", "--upstream", "127.0.0.1:1"}), Has("no requests to explore"));
  CHECK_THAT(refusal({"--protocol", "redis", "--upstream", "127.0.0.1:1", "-j", "2"}), Has("cannot overlap"));
  CHECK_THAT(refusal({"--faults", "lost-reply,fire"}), Has("no fault \"fire\""));
  CHECK_THAT(refusal({"--replay", "new.json"}), Has("new.json is not a schedule") && Has("version 2"));
  CHECK_THAT(refusal({"--replay", "loop.json"}), Has("\"follows\" must be"));
  CHECK_THAT(refusal({"--replay", "new.json", "--runs", "3"}), Has("takes no --runs"));
  CHECK_THAT(project.reproof({"explore"}).text, Has("give the test to run"));
}

TEST_CASE("a cell is killed by an order that fails with the mutant and not without it") {
  if (!can_run()) return;
  const Service service(racy_py + "racy = add\n" + atomic_py + "spare = 1\n");
  const SampleCell races{"spare = 1", "add = racy", "counted", "app.py"};
  const auto graded = [&](const std::vector<SampleCell>& cells, const std::string& runs) {
    fs::remove(service.outside / "ran");
    service.fixture(cells, {{"command", json_string("python3 suite.py")},
                            {"suite", R"(["suite.py"])"},
                            {"explore", R"({"protocol": "redis", "upstream": ")" + service.redis.address() +
                                            R"(", "runs": )" + runs + "}"}});
    return service.run({"--timeout", "5m"});
  };

  SECTION("and its schedule is in the report") {
    const Outcome outcome = graded({races, {"spare = 1", "spare = 2", "counted", "app.py"}}, "8");
    INFO(outcome.text);
    CHECK(outcome.grades() == Words{"KILLED", "SURVIVED reached"});
    CHECK(outcome.at("/cells/0/schedule/scheduleVersion") == "1");
    CHECK_THAT(outcome.text, Has("moved ahead of client 1's SET"));
    service.write("saved.json", outcome.report);
    CHECK(service.reproof({"report", "saved.json", "--json", "again.json"}).code() == 0);
    CHECK_THAT(service.read("again.json"), Has("\"scheduleVersion\": 1"));
  }
  SECTION("unless the baseline fails its search") {
    service.write("app.py", racy_py + "spare = 1\n");
    const Outcome outcome = graded({races}, "8");
    CHECK(outcome.code() == 4);
    CHECK_THAT(outcome.text, Has("the search found an order that fails"));
  }
  SECTION("unless the order fails with no mutant too") {
    // The code is racy from the mutant's first run on, with it or without.
    service.write("app.py", racy_py + "racy = add\n" + atomic_py + R"py(
spare = 1
seen = os.environ["OUTSIDE"] + "/mutant"
if spare == 2: open(seen, "a").close()
if os.path.exists(seen): add = racy
)py");
    const Outcome outcome = graded({{"spare = 1", "spare = 2", "counted", "app.py"}}, "8");
    CHECK(outcome.grades() == Words{"INCONCLUSIVE flaky"});
    CHECK_THAT(outcome.text, Has("under the same schedule"));
  }
}
