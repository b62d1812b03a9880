// What comes beside the console: plug-ins' results, JUnit files, refusals, and the source of a hook.

#include "checks/frameworks/failure_phase.hpp"
#include "checks/frameworks/junit_stream.hpp"
#include "checks/plugins/plugins.hpp"
#include "checks/tests/reader.hpp"
#include "support/process.hpp"
#include "support/temp_dir.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

std::string result(const std::string& name, const std::string& outcome, const std::string& more = "") {
  return R"({"file":"/p/limit.js","names":["guard",")" + name + R"("],"outcome":")" + outcome + "\"" + more +
         "}\n";
}

std::string failure(const std::string& name, const std::string& error = "thrown") {
  return result(name, "failed", R"(,"phase":"body","message":"no\n way","error":")" + error + "\"");
}

CheckSummary reported(const std::string& baseline, const std::string& run,
                      const std::string& label = "limit") {
  const auto read = [&](const std::string& lines) {
    TranscriptReader reader({.labels = {label}});
    reader.feed_plugin_results(whole(lines), "/p");
    return reader.finish();
  };
  return read_run(*read(baseline), *read(run), label, "");
}

std::vector<std::string> cases_in(std::string_view xml, size_t piece) {
  std::vector<std::string> cases;
  output::TestCaseCutter cutter([&](std::string_view element) { cases.emplace_back(element); });
  for (size_t at = 0; at < xml.size(); at += piece) cutter.feed(xml.substr(at, piece));
  cutter.finish();
  return cases;
}

}  // namespace

TEST_CASE("a reported test is named from the project's root, with its message on one line") {
  const CheckSummary reading = reported(result("limit", "passed"), failure("limit"));
  CHECK(reading.red_checks == std::vector<std::string>{"limit.js > guard > limit: no way"});
  CHECK(reading.message == "no way");
}

TEST_CASE("a label fits a test's own name, then a group's, then any part but of the file's") {
  const std::string green = result("limit", "passed") + result("limit/zero", "passed");
  const std::string red = result("limit", "passed") + failure("limit/zero");
  CHECK(reported(green, red).named == NamedCheck::Passed);
  for (const char* label : {"guard", "limit.js", "zero", "guard limit/zero"}) {
    CAPTURE(label);
    CHECK(reported(green, red, label).named == NamedCheck::Red);
  }
  CHECK(reported(result("a", "passed"), failure("a")).named == NamedCheck::Unseen);
}

TEST_CASE("a later pass forgives a failure only if no pass is missing") {
  const std::string pass = result("limit", "passed");
  CHECK(reported(pass, failure("limit") + pass).named == NamedCheck::Passed);
  CHECK(reported(pass + pass, failure("limit") + pass).named == NamedCheck::Red);
  CHECK(reported(pass, pass + failure("limit")).named == NamedCheck::Red);
}

TEST_CASE("a flood of timeouts hides no failure, and a line of another shape is passed over") {
  const std::string junk = "{\"names\":3}\nnot json\n[]\n" + result("limit", "odd");
  CHECK(reported("", junk + repeated(failure("limit", "timeout"), 500) + failure("limit")).named ==
        NamedCheck::Red);
  CHECK(reported("", junk + failure("limit").substr(0, 60)).named == NamedCheck::Unseen);
}

TEST_CASE("a refusal taints the failures that follow it, unless the baseline had it too") {
  const auto run = [](const std::string& output, std::int64_t refused_at) {
    TranscriptReader reader({.labels = {"limit"}});
    reader.set_time(100);
    reader.feed(output);
    reader.set_time(200);
    if (refused_at != 0) reader.add_refusal("stall", refused_at);
    return reader.finish();
  };
  const auto named = [&](std::int64_t then, std::int64_t now) {
    return read_run(*run("ok limit\n", then), *run("FAIL limit\n", now), "limit", "").named;
  };
  CHECK(named(0, 100) == NamedCheck::Refused);
  CHECK(named(0, 101) == NamedCheck::Red);
  CHECK(named(50, 100) == NamedCheck::Red);
}

TEST_CASE("a hand-written failure's message is what follows its name") {
  CHECK(reading_of("ok limit\n", "FAIL limit: got 3\n  of 2\n", "limit").message == "got 3 of 2");
  CHECK(reading_of("ok rate limit is kept\n", "FAIL rate limit is kept got 3\n", "limit").message == "got 3");
  CHECK(reading_of("", "AssertionError: limit (got 3)\n", "limit").message == "(got 3)");
}

TEST_CASE("a JUnit file is cut into its test cases wherever its chunks end") {
  const std::string first =
      R"(<testcase name="a > b"><failure><![CDATA[</testcase> ]] ]]]></failure></testcase>)";
  const std::string xml = "<?xml version='1.0'?><!-- <testcase/> --><testsuites><testsuite>" + first +
                          "<system-out>\033</system-out><testcase name='/>'/></testsuite></testsuites>\n";
  for (const size_t piece : {1U, 7U, 1000U})
    CHECK(cases_in(xml, piece) == std::vector<std::string>{first, "<testcase name='/>'/>"});
  CHECK_THROWS_WITH(cases_in("<testsuite><a></testsuite>", 9), Has("closes another"));
  const std::string flood(output::TestCaseCutter::kLongestText * 2, 'x');
  CHECK(cases_in("<testsuite><testcase>" + flood + "</testcase></testsuite>", 4096).at(0).size() <
        flood.size());
}

TEST_CASE("the functions around a line ignore braces in comments and literals") {
  const std::string source = R"text(struct A {
  void SetUp() override { f("}", '}', R"x(")})x", 1'0);  // }
    g(); /* } */
  }
  void Other() { h(); }
};
TEST_F(A, b) {
  i();
})text";
  const auto [line, name] =
      GENERATE(table<std::size_t, std::string>({{3, "SetUp"}, {5, "Other"}, {8, "TEST_F"}}));
  const auto around = output::functions_around(source, line);
  REQUIRE(around.size() == 1);
  CHECK(around.front().name == name);
}

TEST_CASE("a line that sets a variable itself keeps both its value and the plug-in") {
  const TempDir folder;
  const std::string ours = folder.path() / "plugins/python";
  const auto shown = [&](const std::string& line) {
    SuiteLaunch launch{line, {{"PYTHONPATH", "own"}}};
    attach_plugins(folder.path() / "plugins", folder.path(), launch);
    Command command = shell(launch.line);
    command.environment = launch.variables;
    return capture(command).output;
  };
  CHECK(shown("printenv PYTHONPATH") == ours + ":own\n");
  CHECK(shown("PYTHONPATH='a b' printenv PYTHONPATH") == ours + ":a b\n");
  CHECK(shown("true;PYTHONPATH= printenv PYTHONPATH") == ours + "\n");
  CHECK(shown("echo 'PYTHONPATH=a' \"b PYTHONPATH=a\" MYPYTHONPATH=a") ==
        "PYTHONPATH=a b PYTHONPATH=a MYPYTHONPATH=a\n");
}
