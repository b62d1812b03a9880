// A test file that did not load is no check that failed.

#include "checks/tests/reader.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const std::string kFile = "test/a.test.js";
const std::string kSyntax = "SyntaxError: Unexpected token '}'";
const std::string kAssertion = "AssertionError [ERR_ASSERTION]: eleven is refused";

std::string tap(const std::string& error, const std::string& file = kFile) {
  return "# " + error + "\n# Node.js v20.20.2\n# Subtest: /p/" + file + "\nnot ok 1 - /p/" + file +
         "\n  ---\n  failureType: 'testCodeFailure'\n  exitCode: 1\n  error: 'test failed'\n  ...\n";
}

std::string spec(const std::string& error) {
  const std::string result = "✖ /p/" + kFile + " (12.5ms)\n  'test failed'\n";
  return error + "\n\nNode.js v20.20.2\n" + result + "\n✖ failing tests:\n\n" + result;
}

std::string junit(const std::string& test) {
  return "<?xml version=\"1.0\"?><testsuites>" + test + "</testsuites>";
}

}  // namespace

TEST_CASE("node: a plain script is red for an assertion, and not for failing to load") {
  const std::string green = "ok 1 - /p/" + kFile + "\n";
  for (const std::string& error :
       {kSyntax, std::string("Error: Cannot find module './gone'"),
        std::string("Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'gone' imported from /p/a.js"),
        std::string("SyntaxError: /p/a.json: Unexpected end of JSON input")}) {
    CAPTURE(error);
    CHECK(fate(green, tap(error), kFile) == "NotStarted");
    CHECK(fate(green, spec(error), kFile) == "NotStarted");
    CHECK(reading_of(green, spec(error), kFile).red_checks.empty());
  }
  for (const std::string& error :
       {kAssertion, std::string("SyntaxError: Unexpected end of JSON input"), std::string("it is 11")}) {
    CAPTURE(error);
    CHECK(fate(green, tap(error), kFile) == "Red");
    CHECK(fate(green, spec(error), kFile) == "Red");
  }
  CHECK(fate(green, kSyntax + "\n" + spec(kAssertion), kFile) == "Red");
}

TEST_CASE("node: a load error belongs to the file that follows it") {
  const std::string green = "ok 1 - /p/" + kFile + "\nok 2 - /p/b.js\n";
  for (const std::string& run :
       {tap(kAssertion) + tap(kSyntax, "b.js"), tap(kSyntax, "b.js") + tap(kAssertion)}) {
    CHECK(fate(green, run, kFile) == "Red");
    CHECK(fate(green, run, "b.js") == "NotStarted");
  }
}

TEST_CASE("a file whose tests were listed at baseline is not a check itself") {
  const std::string green = "ok 1 - limit\n";
  CHECK(fate(green, tap(kSyntax)) == "Vanished+NotStarted");
  CHECK(fate(green, tap("ReferenceError: a is not defined"), kFile) == "Unseen");
  CHECK(reading_of(green, tap("ReferenceError: a is not defined"), "").first_red_name.empty());
  CHECK(fate("ok 1 - a.test.ts > limit\n", "not ok 1 - a.test.ts # time=1ms\n", "a.test.ts") != "Red");
  CHECK(fate("", "FAIL cases/a.js\n", "cases/a.js") == "Red");
}

TEST_CASE("node's JUnit file does not say why a file failed, so only the console can") {
  const std::string green = junit("<testcase name='/p/a.js' classname='test'/>");
  const std::string red = junit(
      "<testcase name='/p/a.js' classname='test'><failure type='testCodeFailure' message='test failed'>"
      "[Error: test failed] { cause: 'test failed', exitCode: 1, signal: null }</failure></testcase>");
  CHECK(fate(green, red, "a.js") == "NotStarted");
  const OutputQuery query{.labels = {"a.js"}};
  TranscriptReader both(query);
  both.feed(tap(kAssertion, "a.js"));
  both.feed_junit(whole(red));
  CHECK(read_run(*transcript_of(green, query), *both.finish(), "a.js", "").named == NamedCheck::Red);
}

TEST_CASE("a test that loads a broken module is not red") {
  const std::string failure = "✖ limit (1ms)\n  " + kSyntax + "\n      at ";
  CHECK(fate("✔ limit (1ms)\n", failure + "wrapSafe (node:internal/modules/cjs/loader:1464:18)\n") ==
        "NotStarted");
  CHECK(fate("✔ limit (1ms)\n", failure + "parse (/p/parser.js:3:9)\n") == "Red");
  CHECK(fate("ok 1 - limit\n",
             "not ok 1 - limit\n  ---\n  error: |-\n    Cannot find module './gone'\n  ...\n") ==
        "NotStarted");
}

TEST_CASE("a test's own words are not Vite's") {
  const auto with = [](const std::string& message) {
    return fate("ok 1 - limit\n", "not ok 1 - limit\n  ---\n  error: " + message + "\n  ...\n");
  };
  CHECK(with("Transform failed with 1 error:") == "NotStarted");
  CHECK(with("Failed to load url ./a (resolved id: ./a). Does the file exist?") == "NotStarted");
  CHECK(with("Transform failed with no rows") == "Red");
  CHECK(with("Failed to load url /a") == "Red");
}

TEST_CASE("without a plug-in, Jest, Vitest and unittest say that a file did not load") {
  const std::string jest = "FAIL " + kFile + "\n  ● ";
  CHECK(fate("PASS " + kFile + "\n", jest + "Test suite failed to run\n", kFile) == "NotStarted");
  CHECK(fate("PASS " + kFile + "\n", jest + "limit\n", kFile) == "Red");
  CHECK(fate("", junit("<testcase classname='Test suite failed to run' name='a.js'><error/></testcase>"),
             "a.js") == "NotStarted");
  CHECK(fate(" ✓ a.test.ts (3 tests) 5ms\n", " FAIL  a.test.ts [ a.test.ts ]\n", "a.test.ts") ==
        "NotStarted");
  CHECK(fate("", std::string(70, '=') + "\nERROR: test_limit (unittest.loader._FailedTest.test_limit)\n",
             "test_limit") == "NotStarted");
}
