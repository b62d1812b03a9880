#include "checks/tests/reader.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

constexpr std::string_view kGreen = "  ok   small is admitted\n  ok   limit\n  ok   limit zero\n";
using Texts = std::vector<std::string>;

}  // namespace

TEST_CASE("each way of marking a result is read") {
  const auto [pass, fail] = GENERATE(table<std::string, std::string>({
      {"  ok   limit", "  FAIL limit"},
      {"  ✓ limit", "  ✗ limit"},
      {"  ✓ limit", "  ✗ FAIL: limit { got: 3 }"},
      {"✓ PASS: limit", "❌ limit -> too many"},
      {"✔️ limit", "✖ limit"},
      {"ok 1 - limit", "not ok 1 - limit"},
      {"ok 1 limit", "not ok 1 limit"},
      {"ok - limit", "not ok - limit"},
      {"PASS: limit", "FAIL: limit"},
      {"[PASS] limit", "[FAIL] limit"},
      {"[ OK ] limit", "[FAILED] limit"},
      {"limit ... ok", "limit ... FAILED"},
      {"limit: PASS (3 ms)", "limit: FAIL (4 ms)"},
      {"web test:   ✓ limit", "web test:   ✗ limit"},
      {"[12:00:01] ok limit", "[12:00:07] FAIL limit: got 3"},
      {"2026-01-02T03:04:05Z ok limit", "2026-01-02T03:04:09Z FAIL limit"},
      {"  ok   limit", "connecting...  FAIL limit"},
  }));
  CAPTURE(pass, fail);
  CHECK(fate(pass, fail) == "Red");
  CHECK(fate(pass, pass) == "Passed");
  CHECK(fate(pass, "") == "Vanished");
  CHECK(fate("", fail) == "Red");
  CHECK(fate("", pass) == "Passed");
}

TEST_CASE("an exact name beats a longer one") {
  CHECK(fate(kGreen, "  ok   limit\n  FAIL limit zero\n") == "Passed");
  CHECK(fate(kGreen, "  FAIL limit zero\n") == "Vanished");
  CHECK(fate(kGreen, "  FAIL limit zero: got 3\n") == "Vanished");
  CHECK(fate(kGreen, "  FAIL rate limit\n") == "Vanished");
  CHECK(fate(kGreen, "  FAIL limit-zero\n") == "Vanished");
  CHECK(fate(kGreen, "AssertionError: limit zero\n") == "Vanished");
  CHECK(fate("ok limit\nok limit: zero\n", "FAIL limit: zero\n") == "Vanished");
  CHECK(fate("ok limit\nok limit (2 clients)\n", "FAIL limit (2 clients)\n") == "Vanished");
  CHECK(fate("ok limit (3 ms)\nok limit zero (4 ms)\n", "FAIL limit zero (9 ms)\n") == "Vanished");
  CHECK(fate("ok limit (port 41)\nok limit zero (port 42)\n", "FAIL limit zero (port 43)\n") == "Vanished");
}

TEST_CASE("details do not change which check failed") {
  const std::string details =
      GENERATE(": got 3", " got 3", " (n = 3)", " — too many", " { n: 3 }", ", n = 3");
  CAPTURE(details);
  CHECK(fate(kGreen, "  FAIL limit" + details + "\n  ok   limit zero\n") == "Red");
  CHECK(fate(kGreen, "  ok   limit\n  FAIL limit" + details + "\n") == "Passed");
}

TEST_CASE("a label in another check's details does not count") {
  const std::string run = GENERATE(
      "  FAIL small is admitted: limit\n", "  FAIL small is admitted limit was 3\n",
      "  FAIL small is admitted\n      limit\n", "  FAIL small is admitted\n      AssertionError: limit\n",
      "not ok 1 - small is admitted\n  ---\n  actual: |-\n    FAIL limit\n  ...\n");
  CAPTURE(run);
  CHECK(fate(kGreen, run) == "Vanished");
  CHECK(fate("", "FAIL small: over the limit\n") == "Unseen");
  CHECK(fate("ok small\n", "FAIL small: limit\n") == "Unseen");
  CHECK(fate(kGreen, "  ok   limit\n  FAIL small is admitted\n      FAIL limit\n") == "Passed");
}

TEST_CASE("a label may be part of a name, or carry the failure prefix") {
  CHECK(fate(kGreen, "  FAIL small is admitted\n", "small is") == "Red");
  CHECK(fate(kGreen, "  FAIL small is admitted: 3\n", "is admit") == "Red");
  CHECK(fate("✓ REFUSE (no seed): a sealed mesh\n", "✗ FAIL: REFUSE (no seed): a sealed mesh 3\n",
             "a sealed") == "Red");
  CHECK(fate("ok A: port 41 is free\n", "FAIL A: port 42 is free\n", "is free") == "Red");
  CHECK(fate(kGreen, "  FAIL limit\n", "FAIL limit") == "Red");
  CHECK(fate(kGreen, "  FAIL limit zero\n", "FAIL limit") == "Vanished");
  CHECK(fate(kGreen, kGreen, "FAIL limit") == "Passed");
  CHECK(fate("", "  FAIL rate limit\n", "FAIL limit") == "Unseen");
  CHECK(fate("✓ limit\n", "  ✗ FAIL: limit\n", "✗ FAIL: limit") == "Red");
  CHECK(fate(kGreen, "  FAIL limit: got 3\n", "limit: got 3") == "Red");
  CHECK(fate(kGreen, "  FAIL limit: got 4\n", "limit: got 3") == "Unseen");
  CHECK(fate("✓ FAIL CLOSED on loss\n", "✗ FAIL: FAIL CLOSED on loss\n", "FAIL CLOSED on loss") == "Red");
  CHECK(fate("✓ FAIL CLOSED on loss\n", "✓ FAIL CLOSED on loss\n", "FAIL CLOSED on loss") == "Passed");
  CHECK(fate("ok 2 writers agree\n", "FAIL 2 writers agree\n", "2 writers agree") == "Red");
  CHECK(fate("ok expires (5s)\nok expires (9s)\n", "FAIL expires (5s)\n", "expires (5s)") == "Red");
  CHECK(fate(kGreen, "  FAIL limit\n", "") == "Unseen");
}

TEST_CASE("a label may be the failure prefix alone, or end with the result") {
  CHECK(fate(kGreen, "  FAIL limit\n", "FAIL") == "Red");
  CHECK(fate(kGreen, kGreen, "FAIL") == "Unseen");
  CHECK(fate("limit ... ok\n", "limit ... FAILED\n", "limit ... FAILED") == "Red");
  CHECK(fate("t.py::test_a PASSED\n", "t.py::test_a FAILED\n", "test_a FAILED") == "Red");
}

TEST_CASE("a pass is never red, however it varies") {
  const std::string run =
      GENERATE("  ok   limit (812 ns)\n", "  ok   limit after FAIL limit\n", "limit passed in worker b\n",
               "[worker b] ✓ limit\n", "check limit: OK, seed abc\n");
  CAPTURE(run);
  CHECK(fate("  ok   limit (3 ns)\n", run) != "Red");
  CHECK(fate("", run) != "Red");
}

TEST_CASE("a thrown assertion is red if its message opens with the name") {
  const std::string run =
      GENERATE("AssertionError: limit\n", "AssertionError [ERR_ASSERTION]: limit: got 3\n", "Error: limit\n",
               "Error: FAIL: limit got 3\n", "RuntimeError: limit (got 3)\n", "  what():  limit\n",
               "panic: limit\n", "Exception in thread \"main\" java.lang.AssertionError: limit\n",
               "thread 'main' panicked at a.rs:1:1:\nlimit\n",
               "t: t.c:3: main: Assertion `!admit(11) && \"limit\"' failed.\n");
  CAPTURE(run);
  CHECK(fate(kGreen, run) == "Red");
  CHECK(fate("", run) == "Red");
  CHECK(fate(kGreen, "  ok   limit\n" + run) == "Passed");
  CHECK(fate(run, run) != "Red");
}

TEST_CASE("errors and source text that mention the name are not red") {
  const std::string run = GENERATE(
      "Error: cannot open limit.json\n", "Error: limit.json is missing\n",
      "AssertionError: not under the limit\n", "TypeError: limit is not a function\n", "KeyError: 'limit'\n",
      "sh: 1: limit: not found\n", "cat: limit: No such file or directory\n", "error: no rule for limit\n",
      "    at limit (/p/a.js:1:2)\n", "    #0 0x55 in limit /p/a.c:3\n", "+ echo '  FAIL limit'\n",
      "    7 |   puts(\"  FAIL limit\");\n", "> 12 |   FAIL limit\n",
      "t.c:7:3: warning: unused limit\n  check(\"limit\", x);\n  ^\n",
      "t.c:7:3: error: too few arguments\n  // the limit\n  ^\n",
      "Traceback (most recent call last):\n  File \"t.py\", line 2, in limit\n    FAIL limit\nOSError: no\n",
      "/p/t.js:4\nFAIL limit\n^\n", "[1/2] Linking CXX executable limit\nFAILED: limit \n",
      "not ok 1 - /p/limit.test.js\n", "FAIL\tlimit [build failed]\n",
      "ld: a.o: undefined reference to limit\n");
  CAPTURE(run);
  CHECK(reading_of(kGreen, run, "limit").named == NamedCheck::Vanished);
  CHECK(reading_of("", run, "limit").named == NamedCheck::Unseen);
  CHECK(fate(kGreen, "Error: limit exceeded on the socket\n") == "Vanished");
}

TEST_CASE("another new line counts only where the baseline has no record") {
  CHECK(fate("", "broken: limit\n") == "Unseen");
  CHECK(fate("checking limit\n", "checking limit\nlimit was violated\n", "limit was violated") == "Red");
  CHECK(fate("", "check \"limit\" failed\n") == "Red");
  CHECK(fate("", "TypeError: x is null\n", "TypeError: x is") == "Red");
  CHECK(fate(kGreen, "check limit failed\n") == "Vanished");
  CHECK(fate("checking limit\n", "checking limit\n") == "Unseen");
  CHECK(fate("limit took 900 ms in /tmp/aB\n", "limit  took 1.25 s in /tmp/xY\n") == "Unseen");
  CHECK(fate("", "unlimited\n") == "Unseen");
  CHECK(fate("", "starting limit\nMemoryError\n") == "Unseen+Memory");
}

TEST_CASE("any check of a duplicated name can be the red one") {
  CHECK(fate("ok limit\nok limit\n", "ok limit\nFAIL limit\n") == "Red");
  CHECK(fate("ok limit\nok limit\n", "FAIL limit: got 3\nok limit\n") == "Red");
  CHECK(fate("ok limit\nok limit\n", "ok limit\nAssertionError: limit\n") == "Red");
  CHECK(fate("ok limit\nok limit\n", "ok limit\nok limit # SKIP\n") == "Skipped");
}

TEST_CASE("a check that was red at baseline is not news") {
  CHECK(fate_at_baseline("FAIL limit: got 3\n") == "Red");
  CHECK(fate_at_baseline("ok limit\nFAIL limit zero\n") == "Passed");
  CHECK(fate_at_baseline("Error: limit\n") == "Unseen");
  CHECK(fate_at_baseline("checking limit\n") == "Unseen");
  CHECK(fate("FAIL limit: got 3\n", "FAIL limit: got many\n") == "Unseen");
  CHECK(fate("FAIL limit got 3\n", "FAIL limit got 4\n") == "Unseen");
  CHECK(fate("FAIL limit\nok limit zero\n", "FAIL limit\nFAIL limit zero\n") == "Unseen");
  CHECK(fate("FAIL case 1\nok case 2\n", "ok case 1\nFAIL case 2\n", "case 2") == "Red");
}

TEST_CASE("skipped and TODO checks are neither passed nor red") {
  const std::string line =
      GENERATE("ok 2 - limit # SKIP no database\n", "not ok 2 - limit # TODO later\n",
               "ok 2 - limit # todo\n", "  SKIP limit\n", "  skip  limit\n", "﹣ limit (1ms) # SKIP\n");
  CAPTURE(line);
  CHECK(fate_at_baseline(line) == "Skipped");
  CHECK(fate(kGreen, line) == "Skipped");
  CHECK(reading_of(kGreen, line, "limit").skipped_checks == 1);
  CHECK(fate_at_baseline(line + "ok limit zero\n") == "Skipped");
  CHECK(fate_at_baseline(line + "ok limit zero\n", "lim") == "Passed");
}

TEST_CASE("running out of time or memory is not red") {
  CHECK(fate(kGreen, "  FAIL limit: std::bad_alloc\n") == "OutOfMemory");
  CHECK(fate(kGreen, "  FAIL limit\n      MemoryError\n") == "OutOfMemory");
  CHECK(fate(kGreen, "terminate called after throwing an instance of 'std::bad_alloc'\n  FAIL limit\n") ==
        "OutOfMemory");
  CHECK(fate(kGreen, "AssertionError: limit: MemoryError\n") == "OutOfMemory");
  CHECK(fate(kGreen, "t: error while loading shared libraries: libx.so\n") == "Vanished+NotStarted");
  CHECK(fate("MemoryError\nok limit\n", "MemoryError\nok limit\n") == "Passed");
}

TEST_CASE("a real failure stays red beside trouble, or when it only speaks of trouble") {
  CHECK(fate(kGreen, "  FAIL limit\nMemoryError\n") == "Red");
  CHECK(fate(kGreen, "MemoryError\n  ok   small\n  FAIL limit\n") == "Red");
  CHECK(fate(kGreen, "  FAIL small: MemoryError\n  FAIL limit\n") == "Red");
  CHECK(fate(kGreen, "  ✖ a\n    'test timed out after 1ms'\n  ✖ b\n✖ limit\n") == "Red");
  CHECK(fate(kGreen, "  FAIL limit: timed out waiting for a reply\n") == "Red");
  CHECK(fate(kGreen, "  FAIL limit: expected std::bad_alloc\n") == "Red");
  CHECK(fate("ok throws MemoryError\n", "FAIL throws MemoryError\n", "throws MemoryError") == "Red");
}

TEST_CASE("red checks are the new ones, earliest first, with their details") {
  const std::string baseline = "FAIL old: 1\nok a\nok b\n";
  const std::string run =
      "FAIL b\n    got 3\nFAIL old: 2\nFAIL c: MemoryError\nFAIL a: no\nAssertionError: d\n";
  CHECK(reading_of(baseline, run, "").red_checks == Texts{"b: got 3", "a: no", "d"});
  CHECK(read_baseline(*transcript_of(baseline, {}), "", "").red_checks == Texts{"old: 1"});
}

TEST_CASE("a thrown name may hold the label anywhere") {
  CHECK(fate(kGreen, "AssertionError: small is admitted — 3\n", "is admitted") == "Red");
  CHECK(fate(kGreen, "Error: check failed: small is admitted\n", "is admitted") == "Red");
  CHECK(fate(kGreen, "AssertionError: nothing is admitted\n", "is admitted") == "Vanished");
  CHECK(fate("", "Error: small is admitted\n", "small is") == "Red");
  CHECK(fate("", "ValueError: limit must be positive\n") == "Unseen");
}

TEST_CASE("a task runner's prefix does not change what an error is") {
  const std::string green = "web test:   ✓ limit\n";
  CHECK(fate(green, "web test: AssertionError [ERR_ASSERTION]: limit\n") == "Red");
  CHECK(fate("", "web test: TypeError: limit is not a function\n") == "Unseen");
  CHECK(fate(green, "web test:  12 | FAIL limit\n") == "Vanished");
  CHECK(fate("", "web test:  12 | // the limit\n") == "Unseen");
}

TEST_CASE("what only resembles source, a directive or trouble hides no failure") {
  CHECK(fate(kGreen, "t.py:3: DeprecationWarning: old\n  warn()\n  FAIL limit\n") == "Red");
  CHECK(fate(kGreen, "t.py:3: DeprecationWarning: old\n  FAIL limit\n") == "Red");
  CHECK(fate(kGreen, "File \"a.cfg\", line 3 is odd\n  FAIL limit\n") == "Red");
  CHECK(fate(kGreen, "t.c:1:1: warning: unused\n  FAIL limit: got \"a\"\n") == "Red");
  CHECK(fate(kGreen, "  FAIL limit: no line says # skip\n") == "Red");
  CHECK(fate(kGreen, "  FAIL limit\n    assertRaises(MemoryError)\n") == "Red");
  CHECK(fate("ok 1 - limit\n", "FAIL 1 - limit\n") == "Red");
  CHECK(fate(kGreen, "FAILED limit: see t.py\n") == "Red");
  CHECK(fate("", "| limit | failed |\n") == "Red");
}

TEST_CASE("a result may be in lower case between brackets, or end its line") {
  CHECK(fate("[pass] limit [1][1]\n", "[fail] limit [1][2]\n") == "Red");
  CHECK(fate("[pass] limit\n", "[pass] limit\nfail limit\n") == "Passed");
  CHECK(fate("Testing Guard/limit: OK\n", "Testing Guard/limit: FAILED\n") == "Red");
  CHECK(fate("Testing Guard/limit: OK\n", "Testing Guard/limit: OK\nTesting other: FAILED\n") == "Passed");
  CHECK(fate("Testing limit: OK\n",
             "Testing limit: FAILED\n* Detail of limit test failure:\n"
             "t.cpp(2): Unexpected exception caught:\n  std::bad_alloc\n") == "OutOfMemory");
  CHECK(fate("t.c:9:limit:PASS\n", "t.c:7:limit:FAIL: Expected 1 Was 2\n") == "Red");
  CHECK(fate("t.c:9:limit:PASS\n", "t.c:9:limit:PASS\nt.c:7:other:FAIL: limit\n") == "Passed");
  CHECK(fate("t.c:9:limit:PASS\n", "t.c:9:limit:IGNORE\n") == "Skipped");
}

TEST_CASE("unfinished output shows a failed check only once its cause is known") {
  const auto shows = [](std::string_view output) {
    TranscriptReader reader({});
    reader.feed(output);
    return shows_failed_check(*transcript_of("FAIL old\n", {}), reader.so_far());
  };
  CHECK(shows("FAIL limit\nok next\n"));
  CHECK_FALSE(shows("FAIL limit\n"));
  CHECK_FALSE(shows("FAIL limit\n  std::bad_alloc\nok next\n"));
  CHECK_FALSE(shows("FAIL old\nok next\n"));
  CHECK_FALSE(shows("t.py::test_limit FAILED [ 50%]\nt.py::test_next PASSED [100%]\n"));
}

TEST_CASE("a failure that its framework may yet forgive counts only once the totals say so") {
  const auto shows = [](const std::string& output) {
    return shows_failed_check(*transcript_of("", {}), *transcript_of(output, {}));
  };
  const std::string dashes = std::string(79, '-') + "\n";
  const std::string rule = std::string(79, '=') + "\n";
  const std::string catch2 = dashes + "limit\n" + dashes + "t.cpp:3\n" + std::string(79, '.') +
                             "\n\nt.cpp:4: FAILED:\n  CHECK( a )\n\n";
  CHECK_FALSE(shows(catch2));
  CHECK_FALSE(shows(catch2 + rule + "test cases: 2 | 1 passed | 1 failed as expected\n"));
  CHECK(shows(catch2 + rule + "test cases: 1 | 1 failed\n"));
  CHECK(shows(catch2 + rule + "test cases: 3 | 1 failed | 2 failed as expected\n"));
  CHECK(shows(catch2 + "1/2 Test #1: limit ....***Failed    0.01 sec\n"));

  const std::string doctest =
      rule + "t.cpp:3:\nTEST CASE:  limit\n\nt.cpp:4: ERROR: CHECK( a ) is NOT correct!\n\nprinted\n";
  CHECK_FALSE(shows(doctest));
  CHECK_FALSE(shows(doctest + rule + "[doctest] Status: SUCCESS!\n"));
  CHECK(shows(doctest + rule + "[doctest] Status: FAILURE!\n"));
}
