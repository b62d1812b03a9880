#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"
#include "testing/sample_project.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

Outcome graded(const std::vector<SampleCell>& cells, const Keys& top = {}, const Words& flags = {},
               const Files& files = {}) {
  const SampleProject project(files);
  project.fixture(cells, top);
  return project.run(flags);
}

/// Shell that succeeds on every second call.
const char* const every_other_time =
    "{ echo >> $OUTSIDE/turns; [ $(($(wc -l < $OUTSIDE/turns) % 2)) = 0 ]; }";

}  // namespace

TEST_CASE("a kill is reported with all that a reader needs") {
  const SampleProject project;
  project.fixture({breaks_limit.with("name", "D1")}, {{"guard", json_string("size limit")}});
  project.commit();
  const Outcome outcome = project.run();
  CHECK(outcome.code() == 0);
  CHECK_THAT(outcome.text,
             Has("KILLED       D1\n") && Has("2 marks (baseline 3)") && Has("guard: size limit"));
  CHECK(outcome.at("/complete") == "true");
  CHECK(outcome.at("/revision").size() == 40);
  CHECK(outcome.at("/uncommitted") == "null");
  CHECK(outcome.at("/cells/0/line") == "2");
  CHECK(outcome.at("/cells/0/redChecks") == R"(["limit"])");
  CHECK(outcome.at("/cells/0/edits/0/replace") == "-gt 999");
  CHECK_THAT(project.read(outcome.at("/cells/0/log")), Has("  FAIL limit\n"));
  CHECK(project.sh("test -z \"$(git status --porcelain)\"") == 0);

  project.write("new.txt", "x");
  CHECK(project.run().at("/uncommitted").size() == 64);
}

TEST_CASE("a label that no check has gets the nearest name") {
  const Outcome outcome = graded({{"-gt 10", "-gt 999", "limit zerro"}, harmless_edit});
  CHECK_THAT(outcome.at("/cells/0/why"), Has("the nearest is \"limit zero\""));
  CHECK_THAT(outcome.at("/cells/1/why"), !Has("nearest"));
}

TEST_CASE("a red baseline with no red check shows its cause, and not a wrapper's") {
  const SampleProject project(
      Files{{"Makefile", "all:\n\t@seq 9; echo 'a.ts(4,3): error TS2345: no'; seq 9; exit 2\n"}});
  project.fixture({breaks_limit}, {{"command", json_string("make")}});
  CHECK_THAT(project.run().text, Has("| a.ts(4,3): error TS2345: no") && !Has("***"));
}

TEST_CASE("a survivor is only as strong as its control") {
  const SampleCell same_line{"-gt 10", "-ge 11"};
  const Files blind{{"blind.sh", "echo '  ok   limit'"}};
  CHECK(graded({harmless_edit}).grades() == Words{"UNGRADABLE no-control"});
  CHECK(graded({harmless_edit, same_line, breaks_limit, harmless_edit.with("command", "sh blind.sh")}, {}, {},
               blind)
            .grades() ==
        Words{"SURVIVED control-file", "SURVIVED control-line", "KILLED", "UNGRADABLE no-control"});
}

TEST_CASE("a finding shows its diff and log, and its rerun line repeats it with its control") {
  const SampleProject project;
  project.fixture({{"-eq 0", "-eq 7"}, harmless_edit, breaks_limit, {"-gt 10", "-gt 998"}});
  const Outcome outcome = project.run();
  CHECK(outcome.code() == 1);
  CHECK_THAT(outcome.text, Has("earliest red check: limit zero") && Has("| +unused=22") &&
                               Has("log: .reproof/logs/") && Has("rerun: " + outcome.at("/cells/1/rerun")));
  const std::string id = outcome.at("/cells/1/id");
  REQUIRE(outcome.at("/cells/1/rerun") == "reproof run a.mutations.json --only " + id);
  const Outcome again = project.run({"a.mutations.json", "--only", id});
  CHECK(again.grades() == Words{"SURVIVED control-file", "KILLED"});
  CHECK(again.at("/cells/0/control") == again.at("/cells/1/id"));
  CHECK(project.run({"--only", outcome.at("/cells/2/id")}).grades() == Words{"KILLED"});
  CHECK_THAT(project.run({"--only", id, "--no-probe"}).at("/cells/0/rerun"), Has(" --no-probe"));
}

TEST_CASE("an expected verdict other than KILLED is no finding") {
  const Outcome outcome =
      graded({breaks_limit, harmless_edit.with("expect", "SURVIVED").with("note", "never read")});
  CHECK(outcome.code() == 0);
  CHECK_THAT(outcome.text, Has("expected SURVIVED: never read"));
}

TEST_CASE("cells that cannot be made are errors, and the others still run") {
  const Outcome outcome =
      graded({{"absent", ""}, {"-gt 10", "-gt 10"}, breaks_limit.with("expectRde", "x"), breaks_limit});
  CHECK(outcome.grades() == Words{"ERROR anchor", "ERROR no-op", "ERROR fixture", "KILLED"});
}

TEST_CASE("a failed build never runs the old program") {
  const Outcome outcome =
      graded({{"n > 10", "n >", "limit", "a.c"}, breaks_a}, {{"build", "\"make\""}, {"command", "\"out/t\""}},
             {"--isolation", GENERATE(from_range(isolation_modes()))}, make_sources());
  CHECK(outcome.grades() == Words{"ERROR build-failed", "KILLED"});
  CHECK(outcome.at("/cells/0/marks") == "null");
}

TEST_CASE("a red baseline grades nothing of its own suite") {
  const Outcome outcome =
      graded({breaks_limit.with("command", "echo '  FAIL limit: no database'; exit 1"), breaks_limit});
  CHECK(outcome.code() == 4);
  CHECK(outcome.grades() == Words{"NOT-RUN red-baseline", "KILLED"});
  CHECK(outcome.at("/complete") == "false");
  CHECK_THAT(outcome.text, Has("BASELINE RED") && Has("no database"));
}

TEST_CASE("the flag --repeat finds a flaky kill and a flaky baseline") {
  const Outcome kill =
      graded({injecting(std::string(every_other_time) + " && admit() { true; }")}, {}, {"--repeat", "4"});
  CHECK(kill.grades() == Words{"INCONCLUSIVE flaky"});
  CHECK_THAT(kill.text, Has("killed in 2 of 4 runs"));

  const Outcome baseline = graded(
      {breaks_limit}, {{"command", json_string(std::string("! ") + every_other_time + " && sh suite.sh")}},
      {"--repeat", "4"});
  CHECK(baseline.code() == 4);
  CHECK_THAT(baseline.text, Has("in 2 of 4 runs: it is flaky"));
}

TEST_CASE("a check that fails on the files of an earlier run cannot kill") {
  const Files files{
      {"suite.sh", "[ -e marker ] && { echo '  FAIL limit'; exit 1; }\ntouch marker\n" + suite_sh}};
  const Outcome outcome =
      graded({harmless_edit}, {}, {"--isolation", GENERATE(from_range(isolation_modes()))}, files);
  CHECK(outcome.grades() == Words{"INCONCLUSIVE flaky"});
}

TEST_CASE("a failure amid 100 MB of noise is seen, and the log stays small") {
  const std::string noise = "yes 'the quick brown fox jumps over the lazy dog' | head -c 50000000; echo";
  const SampleProject project;
  project.fixture({injecting(noise + "; echo '  FAIL limit: deep'; " + noise + "; exit 1")});
  const Outcome outcome = project.run({"--timeout", "4m"});
  CHECK(outcome.grades() == Words{"KILLED"});
  const std::string log = project.read(outcome.at("/cells/0/log"));
  const std::size_t log_size = log.size();
  CHECK(log_size < 600'000);
  CHECK(contains(log, "[red: limit: deep]"));
}

TEST_CASE("a results file is read, and an old one never is") {
  const std::string script = R"(. ./rules.sh
admit 11 && failure='<failure message="admitted"/>'
echo "<testsuite><testcase name='limit'>$failure</testcase></testsuite>" > results.xml
[ -z "$failure" ])";
  const Outcome outcome =
      graded({breaks_limit, injecting("exit 1")}, {{"junit", "\"results.xml\""}},
             {"--isolation", GENERATE(from_range(isolation_modes()))}, {{"suite.sh", script}});
  CHECK(outcome.grades() == Words{"KILLED", "WRONG-RED"});
  CHECK_THAT(graded({breaks_limit}, {{"junit", "\"results.xml\""}}).text,
             Has("gave no results in results.xml"));
}

TEST_CASE("several edits make one mutant") {
  const SampleProject project(Files{
      {"limit.sh", "most=10\n"},
      {"rules.sh",
       ". ./limit.sh\nadmit() { [ $1 -le $most ] || [ $1 -lt 0 ] && [ $1 != 0 ] && [ $1 != 11 ]; }\n"}});
  project.write("a.mutations.json",
                R"({"command": "sh suite.sh", "mutations": [{"expectRed": "limit", "edits": [
    {"file": "limit.sh", "find": "10", "replace": "20"}, {"file": "rules.sh", "find": "11", "replace": "12"}]}]})");
  CHECK(project.run({"--isolation", GENERATE(from_range(isolation_modes()))}).grades() == Words{"KILLED"});
  CHECK(project.read("limit.sh") == "most=10\n");
}

TEST_CASE("children get the run token, after any inherited one") {
  SampleProject project(
      {{"suite.sh",
        "echo \"$MUTATION_PROOF_RUN/$pnpm_config_verify_deps_before_run\" > $OUTSIDE/seen\n" + suite_sh}});
  project.wrapper = {"env", "MUTATION_PROOF_RUN=outer"};
  project.fixture({breaks_limit});
  REQUIRE(project.run().code() == 0);
  CHECK_THAT(read_file(project.outside / "seen"), Catch::Matchers::Matches("outer.[0-9a-f]{32}/false\n"));
}

TEST_CASE("one cell can be given by flags, from another folder") {
  const SampleProject project(Files{{"elsewhere/file", ""}});
  Command command =
      project.command({"run", "--cwd", "..", "--file", "rules.sh", "--find", "[ \"$1\" -gt 10 ] && return 1",
                       "--replace", "", "--expect-red", "limit", "--command", "sh suite.sh"});
  command.directory /= "elsewhere";
  const Captured result = capture(command);
  CHECK(result.status.success());
  CHECK_THAT(result.output, Has("1 KILLED"));
}

TEST_CASE("bad usage names its cause and exits 2") {
  const auto [flags, message] = GENERATE(table<Words, std::string>({
      {{"--timeout", "soon"}, "--timeout takes a time"},
      {{"-j", "0"}, "--jobs takes a whole number"},
      {{"--isolation", "docker"}, "auto, overlay, copy or in-place"},
      {{"--only", "D9"}, "the nearest name is \"D1\""},
      {{"--find", "x"}, "--command is missing"},
      {{"--cwd", "absent"}, "absent is not a folder"},
      {{"absent.json"}, "absent.json"},
      {{"--json", "rules.sh/report.json"}, "cannot write rules.sh/report.json"},
  }));
  const SampleProject project;
  project.fixture({breaks_limit.with("name", "D1")});
  Words arguments = flags;
  arguments.insert(arguments.begin(), "run");
  const Outcome outcome = project.reproof(arguments);
  CHECK(outcome.code() == 2);
  CHECK_THAT(outcome.text, Has(message));
}

TEST_CASE("a stale completion marker or a bad pattern refuses the fixture") {
  const Outcome stale = graded({breaks_limit}, {{"completionMarker", "\"all 9 done\""}});
  CHECK(stale.code() == 2);
  CHECK_THAT(stale.text, Has("stale") && Has("all 9 done"));
  CHECK(graded({breaks_limit}, {{"progressPattern", "\"(\""}}).code() == 2);
}

TEST_CASE("a terminal gets live progress and colour, unless NO_COLOR is set") {
  const SampleProject project(Files{{"suite.sh", "sleep 0.5\n" + suite_sh}});
  project.fixture({breaks_limit});
  const auto on_terminal = [&](const std::string& no_color) {
    Command command = project.command({"run"});
    command.argv = {"script", "-qec", join({shell_quote(command.argv[0]), "run"}, " "), "/dev/null"};
    command.environment.merge(
        std::map<std::string, std::string>{{"TERM", "xterm"}, {"CI", ""}, {"NO_COLOR", no_color}});
    return capture(command).output;
  };
  CHECK_THAT(on_terminal(""), Has("\x1b[32mKILLED") && Has("\r\x1b[K[1/2] about"));
  CHECK_THAT(on_terminal("1"), !Has("\x1b[32m") && Has("KILLED"));
  CHECK_THAT(project.run().text, !Has("\x1b") && Has("[2/2] "));
}

TEST_CASE("a kill under pytest is confirmed by its own file, and one that does not repeat is flaky") {
  if (!have({"pytest"})) return;
  const SampleProject project(Files{{"lib.py", "LIMIT = 10\n"},
                                    {"test_a.py", "import lib\ndef test_limit(): assert lib.LIMIT == 10\n"},
                                    {"test_b.py", "def test_other(): pass\n"}});
  project.fixture({{"= 10", "= 999", "test_limit", "lib.py"},
                   {"= 10", "= 10\nimport os\nif not os.path.exists('seen'): os.mkdir('seen'); LIMIT = 0",
                    "test_limit", "lib.py"}},
                  {{"command", json_string("pytest -v")}, {"timeoutMs", "120000"}});
  const Outcome outcome = project.run({"-j1"});
  REQUIRE(outcome.grades() == Words{"KILLED", "INCONCLUSIVE flaky"});
  const std::string log = project.read(outcome.at("/cells/0/log"));
  CHECK_THAT(log.substr(log.find("to confirm the kill")), Has("test_limit") && !Has("test_other"));
}
