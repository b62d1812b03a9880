// The edges of the formats of C and C++ suites: near misses, and states that the samples do not reach.

#include "checks/tests/reader.hpp"
#include "checks/tests/records.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const std::string kDashes = std::string(79, '-') + "\n";
const std::string kDots = std::string(79, '.') + "\n";
const std::string kEquals = std::string(79, '=') + "\n";
const std::string kFailed = "t.cpp:3: FAILED:\n";

std::string catch2_header(const std::string& name) { return kDashes + name + kDashes + "t.cpp:1\n" + kDots; }

const std::string kCatch2 = catch2_header("a\n");
const std::string kDoctest = "TEST CASE:  a\n\n";
const std::string kStart = "    Start 1: a\n";
const std::string kRun = "[ RUN      ] S.a\n";

}  // namespace

TEST_CASE("GoogleTest: a tag has its exact width, its brackets and a known word") {
  check_unclaimed("",
                  {"[ RUN ] S.a is next", "( RUN      ] S.a", "[ RUN      ) S.a", "[ INFO     ] S.a (1 ms)"});
  CHECK(claims("[==========] 1 test\n[----------] 1 test\n[  PASSED  ] 1 test.\n") == "TTT");
  CHECK(records("[ DISABLED ] S.DISABLED_a\n") == "skip S.DISABLED_a");
}

TEST_CASE("GoogleTest: a result belongs to the running test, and the summary repeats none") {
  CHECK(records(kRun + "[  FAILED  ] S.a\n[  FAILED  ] S.a\n") == "FAIL S.a");
  CHECK(records(kRun + "no line end[       OK ] S.a (0 ms)\n") == "ok S.a");
  CHECK(records(kRun + "[       OK ] S.b (0 ms)\n") == "ok S.b");
  CHECK(parsed("[  FAILED  ] a\n").transcript.failed.at(0).origin == output::Origin::Marked);
  const std::string quoting = kRun + "t.cc:1: Failure\n[       OK ] S.b (0 ms)\n[  FAILED  ] S.a (0 ms)\n";
  CHECK(records(quoting) == "FAIL S.a {[       OK ] S.b (0 ms)}");
}

TEST_CASE("GoogleTest: details start at a located failure") {
  CHECK(records(kRun + "unknown file: Failure\nthrown\n") == "FAIL S.a {thrown}");
  check_unclaimed(kRun, {"status: Failure", "t.cc:1: Success", "unknown file type"});
}

TEST_CASE("Catch2: a header lies between rules at the margin, above a dotted one") {
  CHECK(records(kCatch2 + kFailed) == "FAIL a");
  CHECK(claims(kCatch2) == "..TTT");
  CHECK(claims("t is a Catch v2 host application.\n" + kCatch2) == "..TTTT");
  CHECK(records(kDashes + kCatch2 + kFailed) == "FAIL a");
  CHECK(records(" " + kCatch2 + kFailed).empty());
  CHECK(records(kDashes + "a\n" + kDashes + " " + kDots + kFailed).empty());
  CHECK(records(catch2_header("a\n\nb\n") + kFailed).empty());
  check_unclaimed(kDashes + "a\n" + kDashes, {"step 1", "note: none"});
  CHECK(records(kCatch2 + kDots + kFailed) == "FAIL a");
  CHECK(claims(kDashes + "a\n" + kDashes + "note\n" + kDashes + "\n") == "..T...");
}

TEST_CASE("Catch2: a name has at most six lines, and its sections about 4 KiB") {
  CHECK(records(catch2_header(repeated("a\n", 6)) + kFailed) == "FAIL a a a a a a");
  CHECK(records(catch2_header(repeated("a\n", 7)) + kFailed).empty());
  const std::string section = "  " + std::string(452, 's') + "\n";
  const std::string sections = repeated(section, 9) + "  last\n";
  CHECK_THAT(records(catch2_header("a\n" + sections) + kFailed), Has("s > last"));
  CHECK(records(catch2_header("ab\n" + sections) + kFailed).empty());
}

TEST_CASE("Catch2: only the messages of a failed assertion are evidence") {
  CHECK(records(kCatch2 + " " + kFailed).empty());
  CHECK(records(kCatch2 + kFailed + "with message:\n\n  limit\n") == "FAIL a {with message: limit} <limit>");
  CHECK(records(kCatch2 + "t.cpp:3: PASSED:\nwith message:\n  limit\n") == "ok a");
  CHECK(records(kCatch2 + kFailed + "due to this:\n  limit\n") == "FAIL a {due to this: limit}");
  CHECK(parsed(kCatch2 + kFailed + "with message:\n", {"with"}).records == "FAIL a {with message:}");
  CHECK(records(kCatch2 + kFailed + "printed\n  indented\n") == "FAIL a");
  CHECK(records(kCatch2 + kFailed + kEquals + kFailed) == "FAIL a");
}

TEST_CASE("doctest: a header names the test and its subcases") {
  const std::string error = "t.cpp:3: ERROR: no\n";
  CHECK(records("TEST CASE:  a\n  b\n \n  printed\n" + error) == "FAIL a > b {no}");
  CHECK(records("TEST CASE:  a\n" + error) == "FAIL a {no}");
  CHECK(records(kDoctest + "DEEPEST SUBCASE STACK REACHED:\n  b\n\n" + error) == "FAIL a > b {no}");
  CHECK(records(kEquals + "t.cpp:1:\n  Scenario: a\n\n" + error) == "FAIL Scenario: a {no}");
  CHECK(records("  Scenario: a\n\n" + error).empty());
  CHECK(records(kDoctest + error + "\n" + error + kEquals + error) == "FAIL a {no no}");
}

TEST_CASE("doctest: only its own events are read") {
  check_unclaimed(kDoctest, {"SUCCESS: printed", "ERROR: printed", "t.cpp:3: printed", "  printed"});
  CHECK(records(kDoctest + "t.cpp:3: MESSAGE: hello\n  logged: limit\n").empty());
  CHECK(records(kDoctest + "Should have failed but didn't! Marking it as failed!\n").starts_with("FAIL a"));
}

TEST_CASE("CTest: a result line has all of its parts") {
  CHECK(records("1/2 Test #1: a ...   Passed    0.01 sec\n    Test #1: a ...***Failed    0.01 sec\n") ==
        "ok a; FAIL a");
  check_unclaimed(
      "", {"1/2 Test #1: a ... Passed", "1 Test #1: a ... Passed 1 sec", "1/ Test #1: a ... Passed 1 sec",
           "1/2Test #1: a ... Passed 1 sec", "Test#1: a ... Passed 1 sec", "Test 1: a ... Passed 1 sec",
           "Test #1 a ... Passed 1 sec", "Test #1: a Passed 1 sec", "Test #1: ... Passed 1 sec",
           "#1: a ... Passed 1 sec"});
  CHECK(records("Test #1: a ...Subprocess killed***Exception: 1 sec\n") == "FAIL a (Memory)");
}

TEST_CASE("CTest: prefixes and lists mean something only once it has started") {
  check_unclaimed("", {"Start1: a", "Start : a", "Start 1 a", "1: Test command: t", "\t1 - a (Failed)"});
  CHECK(claims(kStart + "\t  1 - a (Failed)\n") == "TT");
  check_unclaimed(kStart, {": Test command: t", "1Test command: t", "2: text"});
  CHECK(records(kStart + "1: Test command: t\n1: ok b\n1: FAIL c\n") == "ok b; FAIL c");
}

TEST_CASE("CTest: a failed test's output ends at the totals") {
  const std::string failed = "1/1 Test #1: a ...***Failed 1 sec\n";
  CHECK(claims(failed + "% tests passed\n50% done\n0% tests passed, 1 tests failed\ntext\n") == "TTT..");
}

TEST_CASE("JsonCpp's runner: a result ends the line, and details end at the totals") {
  check_unclaimed("", {"Testing a: running", "* Detail of a", "a test failure:"});
  CHECK(records("* Detail of a test failure:\nt.cpp(1): no\n0/1 tests passed (1 failure(s))\nlater\n") ==
        "FAIL a {t.cpp(1): no}");
}

TEST_CASE("Unity: a result has a source file, a line, a name and a known word") {
  CHECK(records("t.c:1:a:FAIL: no\n") == "FAIL a {no}");
  check_unclaimed("", {"t.txt:1:a:FAIL", "t.c::a:FAIL", "t.c:1a:FAIL", "t.c:1::FAIL", "t.c:1: a:FAIL",
                       "t.c:1:a", "t.c:1:a:INFO", "t.c"});
}
