// The pure parts: reading a roster, comparing two, and deciding.

#include <csignal>

#include "commands/regress/comparison.hpp"
#include "commands/regress/decision.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/catch.hpp"
#include "testing/locations.hpp"

using namespace reproof;
using namespace reproof::regress;

namespace {

using Words = std::vector<std::string>;

SuiteRun ran(const std::string& output, int code = 0, const std::string& label = "limit") {
  TestListReader reader(label, "/checkout");
  reader.feed(output);
  SuiteRun run{.ending = {.status = {.code = code}}, .test_list = reader.finish()};
  run.tests = tests_of(run.test_list, {&run.test_list});
  return run;
}

void name_tests(SuiteRun& one, SuiteRun& other) {
  for (SuiteRun* run : {&one, &other})
    run->tests = tests_of(run->test_list, {&one.test_list, &other.test_list});
}

/// "added b", with a "!" if it blocks and a "~" if its reason changed.
Words changes(const std::string& base_output, const std::string& head_output,
              const Words& explanations = {}) {
  SuiteRun base = ran(base_output);
  SuiteRun head = ran(head_output);
  name_tests(base, head);
  Words words;
  for (const TestChange& change : compare(base.tests, head.tests, explanations).changes) {
    words.push_back(std::string(name_of(change.kind)) + " " + change.id + (change.blocks() ? "!" : "") +
                    (change.reason_changed() ? "~" : ""));
  }
  return words;
}

std::string proof(SuiteRun base, SuiteRun head = ran("ok limit\n"), const Claim& claim = {"limit"}) {
  name_tests(base, head);
  return std::string(name_of(judge_new_test(base, head, claim).proof));
}

std::string suite(const SuiteRun& base, const SuiteRun& head) {
  return std::string(name_of(judge_suite(base, head, compare(base.tests, head.tests, {})).result));
}

std::string check(const SuiteRun& run) { return std::string(name_of(judge_check(run).result)); }

std::string ctest(const std::string& status, const std::string& shown = "") {
  return "    Start 1: unit\n1/1 Test #1: unit ........" + status + "    0.01 sec\n" + shown;
}

/// One package of `go test -v`, from results such as "PASS: TestA".
std::string go(const std::string& package, const Words& results) {
  std::string text;
  for (const std::string& result : results)
    text += "=== RUN   " + result.substr(result.find(' ') + 1) + "\n--- " + result + " (0.00s)\n";
  return text + (contains(text, "FAIL") ? "FAIL\nFAIL\t" : "PASS\nok  \t") + package + "\t0.002s\n";
}

/// One program of `cargo test`, with one test.
std::string cargo(const std::string& program, const std::string& result) {
  return "     Running " + program + "\n\nrunning 1 test\ntest t ... " + result +
         "\n\ntest result: " + (result == "ok" ? "ok. 1 passed; 0 failed" : "FAILED. 0 passed; 1 failed") +
         "; 0 ignored\n\n" + (result == "ok" ? "" : "error: test failed, to rerun pass `--lib`\n");
}

std::string gtest(const std::string& result) {
  return "[==========] Running 1 test from 1 test suite.\n[ RUN      ] A.b\n" + result +
         " A.b (0 ms)\n[==========] 1 test from 1 test suite ran. (0 ms total)\n";
}

const std::string pytest_failure = "=== test session starts ===\nt.py::a FAILED\n";
const std::string pytest_totals = "=== 1 failed in 0.02s ===\n";
const std::string cargo_went_on = "error: 1 target failed:\n    `--lib`\n";

}  // namespace

TEST_CASE("tests are compared by id") {
  CHECK(changes(
            "ok same\nok gone\nFAIL mended\nok broken\nok idle\nFAIL old: got 1\nFAIL moved: got 1\n",
            "ok same\nok new\nok mended\nFAIL broken: x\nSKIP idle\nFAIL old: got 1\nFAIL moved: got 2\n") ==
        Words{"newly-failing broken!", "removed gone!", "newly-skipped idle!", "added new", "fixed mended",
              "pre-existing old", "pre-existing moved~"});
  CHECK(changes("FAIL a\nok b\n", "ok a\nFAIL b\n") == Words{"newly-failing b!", "fixed a"});
  CHECK(changes("ok a\n", "ok a\nFAIL b\nSKIP c\n") == Words{"newly-failing b!", "newly-skipped c!"});
  CHECK(changes("FAIL a\nFAIL b\n", "SKIP a\n") == Words{"removed b!", "newly-skipped a!"});
  CHECK(changes("SKIP a\nSKIP b\nSKIP c\n", "SKIP a\nok b\nFAIL c\n") ==
        Words{"newly-failing c!", "added b"});
  CHECK(changes("ok a (3 ms)\nok /checkout/t.js\n", "ok ./t.js\nok a (9 ms)\n").empty());
}

TEST_CASE("a shared name or prefix hides no failure") {
  CHECK(changes("FAIL db: a: no\nok db: b\n", "ok db: a\nFAIL db: b: no\n") ==
        Words{"newly-failing db: b!", "fixed db: a"});
  CHECK(changes("FAIL db: a\n", "FAIL db: a\nFAIL db: b\n") ==
        Words{"newly-failing db #2!", "pre-existing db"});
  CHECK(changes("ok a\nok a\n", "ok a\n") == Words{"removed a #2!"});
  CHECK(changes("--- FAIL: TestA (0.00s)\n--- PASS: TestA (0.00s)\n",
                "--- FAIL: TestA (0.00s)\n--- FAIL: TestA (0.00s)\n") == Words{"newly-failing TestA!"});
}

TEST_CASE("tests of one name in two packages or programs are two tests") {
  const std::string both = go("m/a", {"PASS: TestP"}) + go("m/b", {"PASS: TestP"});
  CHECK(changes(go("m/a", {"FAIL: TestP"}) + go("m/b", {"PASS: TestP"}),
                go("m/a", {"PASS: TestP"}) + go("m/b", {"FAIL: TestP"})) ==
        Words{"newly-failing m/b.TestP!", "fixed m/a.TestP"});
  CHECK(changes(both, go("m/a", {"PASS: TestP"})) == Words{"removed m/b.TestP!"});
  CHECK(changes("t.py::a PASSED\n" + both, both) == Words{"removed t.py::a!"});

  const std::string unit = "unittests src/lib.rs (target/debug/deps/m-81c9f5d764ef8bf2)";
  const std::string other = "tests/a.rs (target/debug/deps/a-c24f18f3f9a542f5)";
  CHECK(changes(cargo(unit, "FAILED") + cargo(other, "ok"),
                cargo(replace_all(unit, "81c9", "0000"), "ok") + cargo(other, "FAILED")) ==
        Words{"newly-failing tests/a.rs::t!", "fixed m/src/lib.rs::t"});
  CHECK(changes(cargo(other, "ok") + cargo(other, "ok"), cargo(other, "ok")) ==
        Words{"removed tests/a.rs::t #2!"});
  CHECK(
      changes(gtest("[  FAILED  ]") + gtest("[       OK ]"), gtest("[       OK ]") + gtest("[  FAILED  ]")) ==
      Words{"newly-failing A.b #2!", "fixed A.b"});

  TestListReader reader("limit", "");
  reader.feed_junit("<testsuite><testcase name='a'/><testcase name='a'><failure/></testcase></testsuite>");
  const TestList test_list = reader.finish();
  CHECK(totals_of(tests_of(test_list, {&test_list})) == Totals{.passed = 1, .failed = 1});
}

TEST_CASE("a Rust doc test that only moves is the same test") {
  const auto docs = [](const std::string& one, const std::string& other) {
    return "running 2 tests\ntest src/lib.rs - f (line " + one + "\ntest src/lib.rs - f (line " + other +
           "\ntest result: ok.\n";
  };
  CHECK(changes(docs("3) ... ok", "8) ... ok"), docs("14) ... ok", "9) ... ok")).empty());
  CHECK(changes(docs("3) ... FAILED", "8) ... ok"), docs("14) ... FAILED", "9) ... ok")) ==
        Words{"newly-failing src/lib.rs - f #2!", "fixed src/lib.rs - f"});
}

TEST_CASE("a bare name serves where it means one test") {
  const auto with = [](const std::string& beside, const Claim& claim) {
    return proof(ran(beside + go("m/n", {"FAIL: TestP"}), 1, claim.expect_red),
                 ran(beside + go("m/n", {"PASS: TestP"}), 0, claim.expect_red), claim);
  };
  const std::string twin = go("m/a", {"PASS: TestP"});
  CHECK(with("", {"TestP"}) == "proven");
  CHECK(with("", {"TestP", {"TestP"}}) == "proven");
  CHECK(with(twin, {"TestP"}) == "proven");
  CHECK(with(twin, {"TestP", {"TestP"}}) == "inconclusive");
  CHECK(with(twin, {"m/a.TestP"}) == "passes-on-both");
  CHECK(with(twin, {"TestP", {"m/a.TestP"}}) == "passes-on-both");
  CHECK(with(go("m/a", {"FAIL: TestP"}), {"m/n.TestP"}) == "proven");
  CHECK(with(go("m/a", {"FAIL: TestP"}), {"TestP", {"m/n.TestP"}}) == "proven");

  const std::string both = twin + go("m/b", {"PASS: TestP"});
  CHECK(changes(both, twin, {"TestP=merged"}) == Words{"removed m/b.TestP"});
  CHECK(changes(both, "", {"TestP=merged", "m/b.TestP=gone"}) ==
        Words{"removed m/a.TestP!", "removed m/b.TestP"});
}

TEST_CASE("what CTest shows only of a failed test is never taken for removed") {
  CHECK(changes(ctest("***Failed", "ok a\nFAIL b\n"), ctest("   Passed")) == Words{"fixed unit"});
  CHECK(changes(ctest("***Failed", "ok a\nFAIL b\n"), ctest("***Failed", "FAIL a\nFAIL b\n")).front() ==
        "newly-failing a!");
}

TEST_CASE("an explanation excuses a removal or a skip, and nothing else") {
  CHECK(changes("ok a=1\nok old x\nok old y\nok b\nok c\nok d\n", "SKIP old y\nFAIL b\n",
                {"a=1=merged", "old *=moved", "b=flaky", "c= "}) ==
        Words{"newly-failing b!", "removed a=1", "removed old x", "removed c!", "removed d!",
              "newly-skipped old y"});
  CHECK(compare({}, {}, {"a=why"}).unused_explanations == Words{"a=why"});
}

TEST_CASE("real frameworks give each test once, and totals that add up") {
  const std::string name = GENERATE("pytest-verbose", "gtest", "cargo", "ctest-output", "unittest-verbose",
                                    "go-verbose", "node-tap", "node-spec");
  CAPTURE(name);
  std::string output = read_file(testing::source_dir() / "checks/tests/samples" / (name + ".txt"));
  output.erase(0, output.find("@@ fail\n"));
  const SuiteRun run =
      ran(output.substr(0, output.find("@@ ", 1)) + (name == "cargo" ? cargo_went_on : ""), 1);
  CHECK(why_not_whole(run).empty());
  CHECK(totals_of(run.tests).passed > 0);
  CHECK(totals_of(run.tests).failed > 0);
  // These two state no total that counts subtests.
  if (!name.starts_with("go") && !name.starts_with("node"))
    CHECK(totals_of(run.tests).total() == run.test_list.stated_total);
}

TEST_CASE("the new test must fail at base and pass at head") {
  CHECK(proof(ran("FAIL limit: got 11\n", 1)) == "proven");
  CHECK(proof(ran("ok limit\n")) == "passes-on-both");
  CHECK(proof(ran("ok limit\nFAIL limit zero\n", 1), ran("ok limit\nok limit zero\n")) == "passes-on-both");
  CHECK(proof(ran("FAIL limit\n", 1), ran("FAIL limit\n", 1)) == "fails-at-head");
  CHECK(proof(ran("t: t.c:3: main: Assertion `ok && \"limit\"' failed.\n", 128 + SIGABRT)) == "proven");
}

TEST_CASE("trouble at base is never evidence") {
  SuiteRun timed_out = ran("FAIL limit\n");
  timed_out.ending.kind = JobEnding::Kind::TimedOut;
  const std::string python = "t.py::limit FAILED\nFAILED t.py::limit - AttributeError: no admit\n";
  for (const SuiteRun& base :
       {SuiteRun{.obstacle = "the build failed"}, timed_out, ran("FAIL limit\n", 128 + SIGSEGV),
        ran("FAIL limit\n", 127), ran("FAIL limit\n", 0), ran("FAIL other\n", 1), ran("SKIP limit\n"),
        ran("a.c:1:2: error: no\nFAIL limit\n", 1)}) {
    CHECK(proof(base) == "inconclusive");
  }
  CHECK(proof(ran(python, 1), ran("t.py::limit PASSED\n")) == "inconclusive");
  CHECK(proof(ran("--- FAIL: limit (0.00s)\npanic: runtime error: nil\n", 2),
              ran("--- PASS: limit (0.00s)\n")) == "inconclusive");
  for (const char* status : {"***Exception: SegFault", "***Timeout", "***Not Run"})
    CHECK(proof(ran(ctest(status), 8, "unit"), ran(ctest("   Passed"), 0, "unit"), {"unit"}) ==
          "inconclusive");
  CHECK(proof(ran("FAIL limit\n", 1), ran("ok other\n")) == "inconclusive");
  CHECK(proof(ran("FAIL limit\n", 1), ran("SKIP limit\n")) == "inconclusive");
}

TEST_CASE("a test that is given by id must fail at the expected assertion") {
  const auto by_id = [](const std::string& base, const std::string& head, const Claim& claim) {
    return proof(ran(base, 1, claim.expect_red), ran(head, 0, claim.expect_red), claim);
  };
  CHECK(by_id("FAIL a: got 11\n", "ok a\n", {"got 11", {"a"}}) == "proven");
  CHECK(by_id("FAIL a: no file\nFAIL b: got 11\n", "ok a\nok b\n", {"got 11", {"a"}}) == "wrong-red");
  CHECK(by_id("FAIL a: got 11\nok b\n", "ok a\nok b\n", {"got 11", {"a", "b"}}) == "passes-on-both");
  CHECK(by_id(ctest("***Failed", "FAIL limit\n"), ctest("   Passed"), {"limit", {"unit"}}) == "proven");
  CHECK(by_id("FAILED t.py::a - KeyError: 'x'\n", "t.py::a PASSED\n", {"KeyError", {"t.py::a"}}) == "proven");
}

TEST_CASE("only whole runs are compared") {
  CHECK(suite(ran("FAIL a\n", 1), ran("FAIL a\nok b\n", 1)) == "passed");
  CHECK(suite(ran("ok a\n"), ran("ok a\n", 1)) == "failed");
  CHECK(suite(ran("FAIL a\n", 1), ran("FAIL a\nok b\nsyntax error\n", 2)) == "failed");
  CHECK(suite(ran("FAIL a\nFAIL b\n", 2), ran("FAIL a\nok b\n", 1)) == "passed");
  CHECK(suite(ran("FAIL a\n", 1), ran("FAIL a\n", 128 + SIGSEGV)) == "failed");
  CHECK(suite(ran("ok 1 - a\n1..1\n"), ran("1..2\nok 1 - a\n")) == "failed");
  CHECK(suite(ran("ok a\n"), ran("ok a\n== 1 passed, 1 skipped in 0.1s ==\n")) == "failed");
  CHECK(suite(ran("ok a\n", 128 + SIGSEGV), ran("ok a\n")) == "not_run");
  CHECK(suite(ran(""), ran("")) == "not_run");
}

TEST_CASE("a suite that an old failure stops is not whole") {
  const std::string go_failure = "=== RUN   TestA\n--- FAIL: TestA (0.00s)\n";
  const Words outputs{
      cargo("tests/a.rs (a-1)", "FAILED"),
      "running 2 tests\ntest a ... \n" + cargo("tests/a.rs (a-1)", "FAILED") + cargo_went_on,
      pytest_failure + "!!!!!! stopping after 1 failures !!!!!!\n" + pytest_totals,
      pytest_failure + "!!!!!! Interrupted: Test failed, continuing next run. !!!!!!\n" + pytest_totals,
      pytest_failure,
      go_failure + "panic: boom [recovered]\nFAIL\tm/a\t0.004s\n" + go("m/b", {"PASS: TestB"}) + "FAIL\n",
      go_failure + "=== RUN   TestExits\n",
      go("m/a", {"FAIL: TestA"}) + "FAIL\tm/b\t0.004s\nFAIL\n",
      replace_all(ctest("***Failed"), "1/1", "1/2") + "0% tests passed, 1 tests failed out of 1\n",
      gtest("[  FAILED  ]") + "[==========] Running 2 tests from 1 test suite.\n[ RUN      ] B.exits\n",
      "not ok 1 - a\nBail out! no database\n",
      "FAIL a\nTest Suites: 1 failed, 1 of 5 total\n",
      "FAIL a\nwarning: 2/3 tests were not run due to test failure\n",
  };
  for (const std::string& output : outputs) {
    CAPTURE(output);
    CHECK(suite(ran(output, 1), ran(output, 1)) == "failed");
    CHECK(suite(ran(output, 1), ran("ok a\n")) == "not_run");
  }
}

TEST_CASE("skips, repeats and a later command's flags are no early stop") {
  const std::string repeated = replace_all(ctest("   Passed"), "1/1", "1/2") +
                               "    Start 2: old\n    Test #2: old ....***Failed    0.01 sec\n50% tests "
                               "passed, 1 tests failed out of 2\n";
  for (const std::string& output :
       {repeated, std::string("FAIL a\nTest Suites: 1 failed, 1 skipped, 1 passed, 2 of 3 total\n")}) {
    CAPTURE(output);
    CHECK(ran(output, 1).test_list.completeness.stop.empty());
  }
  const auto stops = [](const std::string& command) {
    TestListReader reader("a", "");
    reader.feed_command(command);
    return !reader.finish().completeness.stop.empty();
  };
  CHECK(stops("python3 -m unittest -f; true"));
  CHECK_FALSE(stops("python3 -m unittest; rm -f x"));
  CHECK_FALSE(stops("python3 -m unittest\nrm -f x"));
}

TEST_CASE("a results file loses no failure, and gains no test") {
  const auto totals = [](const std::string& tests) {
    TestListReader reader("limit", "");
    reader.feed_junit("<testsuite>" + tests + "</testsuite>");
    const TestList test_list = reader.finish();
    return totals_of(tests_of(test_list, {&test_list}));
  };
  CHECK(totals("<testcase name='/p/a.js'><failure type='testCodeFailure'>exitCode: 1</failure></testcase>") ==
        Totals{.failed = 1});
  // pytest's, for a test whose teardown fails too.
  CHECK(totals("<testcase name='a'><failure/></testcase><testcase name='a'><error/></testcase>") ==
        Totals{.failed = 1});
}

TEST_CASE("a failing suite that does not show its end is said to leave tests in doubt") {
  const auto is_in_doubt = [](const std::string& output, int code = 1) {
    const SuiteRun run = ran(output, code);
    CHECK(suite(run, run) == "passed");
    return contains(join(left_untested({}, run), "\n"), "later tests may not have run");
  };
  CHECK(is_in_doubt("ok a\nFAIL b\n"));
  CHECK(is_in_doubt(go("m/a", {"FAIL: TestA"})));
  CHECK(is_in_doubt(pytest_failure + pytest_totals + "make: *** [Makefile:2: check] Error 1\n"));
  CHECK_FALSE(is_in_doubt("ok a\n", 0));
  for (const std::string& output :
       {pytest_failure + pytest_totals, cargo("tests/a.rs (a-1)", "FAILED") + cargo_went_on,
        ctest("***Failed") + "0% tests passed, 1 tests failed out of 1\n", gtest("[  FAILED  ]"),
        std::string("1..1\nnot ok 1 - a\n")}) {
    CAPTURE(output);
    CHECK_FALSE(is_in_doubt(output));
  }
}

TEST_CASE("a check that could not run never passes") {
  CHECK(check(ran("clean\n")) == "passed");
  CHECK(check(ran("dirty\n", 1)) == "failed");
  CHECK(check(ran("FAIL a\n")) == "failed");
  CHECK(check(ran("FAIL a\nConnection refused\n", 1)) == "failed");
  for (const SuiteRun& run :
       {ran("no mongod\n", 77), ran("", 127), ran("/bin/sh: 1: mongod: not found\n"), ran("SKIP a\n"),
        ran("make: *** [lint] Error 127\n", 2), SuiteRun{.obstacle = "the build failed"}}) {
    CHECK(check(run) == "not_run");
  }
}

TEST_CASE("only a proof and the required rows decide the exit code") {
  const auto code = [](Proof proof, bool required, RowResult row) {
    return exit_code({.proof = proof, .rows = {{.required = required, .judgement = {row}}}});
  };
  CHECK(code(Proof::Proven, true, RowResult::Passed) == ExitCode::Ok);
  CHECK(code(Proof::Proven, false, RowResult::NotRun) == ExitCode::Ok);
  CHECK(code(Proof::Proven, true, RowResult::NotRun) == ExitCode::Finding);
  CHECK(code(Proof::Proven, true, RowResult::Failed) == ExitCode::Finding);
  CHECK(code(Proof::Inconclusive, true, RowResult::Passed) == ExitCode::Finding);
  CHECK(exit_code({.complete = false, .proof = Proof::Proven}) == ExitCode::Deadline);
}
