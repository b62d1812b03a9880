// The edges of the formats that any suite may print: marked lines, thrown errors, tools, and unknown lines.

#include "checks/records/infra_failure.hpp"
#include "checks/tests/reader.hpp"
#include "checks/tests/records.hpp"

using namespace reproof;
using namespace reproof::testing;

TEST_CASE("marked lines: a result is a whole word or a glyph") {
  CHECK(records("× a\n﹣ b\n↓ c\n[ passed ] d\n[failed] e\nok: f\n") ==
        "FAIL a; skip b; skip c; ok d; FAIL e; ok f");
  CHECK(records("⚠ a # TODO\n✓ SKIP b\n") == "skip a; skip b");
  check_unclaimed("", {"okay a", "[ok a", "[info] a", "[] a", "Note a", "→ a", "⚠ a", "ok",
                       "FAILED (failures=1)", "✖ failing tests:", "O"});
  CHECK(records("✓ passed a\n✓ : b\n") == "ok passed a; ok : b");
  CHECK_FALSE(output::parse_marked("X"));
}

TEST_CASE("marked lines: a directive is a word after a free-standing #") {
  CHECK(records("ok 1 - a#skip\nok 2 - b # note\nok 3 - c # note # SKIP\nok 4 - d \\# SKIP\n") ==
        "ok a#skip; ok b # note; skip c # note; ok d # SKIP");
  CHECK(output::parse_marked("ok 1 # SKIP")->outcome == output::Outcome::Skipped);
}

TEST_CASE("marked lines: details are indented or comments, below a result that is no pass") {
  CHECK(records("FAIL a\n\n  one\n# two\nthree\n  four\n") == "FAIL a {one two}");
  CHECK(claims("FAIL a\n\n") == "RT");
  CHECK(records("ok a\n  one\n") == "ok a");
  CHECK(records("FAIL a\n# Subtest: b\n  one\n") == "FAIL a");
  CHECK(claims("# Subtest: b\n▶ c\n---\nok a\n---\n") == "TT.T.");
  CHECK(records("FAIL a\nt.c:1:b:PASS\n  one\nok c\n") == "FAIL a; ok b; ok c");
  CHECK(records("FAIL a\nweb: FAIL limit\n# one\n") == "FAIL a; ~FAIL limit");
}

TEST_CASE("marked lines: a YAML block gives its message, and ends at its indent") {
  const std::string block = "not ok 1 - a\n  ---\n";
  CHECK(records(block + "  error: |-\n\n    one\n    two\n  code: 3\n  ...\n") == "FAIL a {one}");
  CHECK(records(block + "  message: 'one'\nok 2 - b\n") == "FAIL a {one}; ok b");
  CHECK(claims(block + "  error: |-\n    one\n  ...\n") == "RTTRT");
}

TEST_CASE("thrown: a type needs a known ending and a colon") {
  CHECK(records("a.b.MyError [X]: one\nAssertion failed: two\n") == "error one; assertion two");
  check_unclaimed("", {"Warning: a", "MyError in a: b", "t: Assertion `a' holds.", "t: check `a' failed."});
}

TEST_CASE("toolchain: a gutter is a number and a bar, and then bars alone") {
  CHECK(claims("  7 | a\n    | ^\ntext\n    | a\n") == "SS..");
}

TEST_CASE("toolchain: node quotes a line below a script's position") {
  CHECK(claims("/p/a.js:4\nFAIL a\nFAIL b\n") == "TSR");
  check_unclaimed("", {"/p/a.js:", "/p/a.txt:4"});
}

TEST_CASE("toolchain: a traceback quotes what is indented below a frame") {
  CHECK(claims("  File \"a.py\", line 1\n    a\n    ^\n  text\n") == "TSS.");
  check_unclaimed("", {"  Read \"a.py\", line 1", "  File \"a.py\" is odd"});
  CHECK(claims("a.py:1: UserWarning: old\n  warn()\n  text\n") == "TS.");
  CHECK(claims("a.py:1: UserWarning: old\ntext\n") == "T.");
}

TEST_CASE("toolchain: a compiler may quote code below a diagnostic") {
  CHECK(claims("a.c:1:1: note: a\nf();\n") == "TS");
  CHECK(claims("a.c:1:1: note: a\ntext\n") == "T.");
  CHECK(claims("a.c:1:1: note: a\na.c:2:1: error: no ';'\n") == "TT");
  check_unclaimed("", {"a.c:1:1: text", "  a.c:1:1: error: a"});
}

TEST_CASE("toolchain: a build step has a number") {
  CHECK(claims("[1/2] Building a\n[ 40%] Linking a\n") == "TT");
  check_unclaimed("", {"1/2] Building a", "[%] Building a", "[1/] Building a", "[1] Building a",
                       "[1/2Building a", "[1Building a", "[1/2] Testing a", "Building a"});
}

TEST_CASE("toolchain: a failed build is not a failed check") {
  for (const char* text :
       {"[1/2] a\nFAILED: a \n", "FAILED: [code=1] a \n", "ninja: build stopped: a\n", "a.c:1:1: error: a\n",
        "a.o: undefined reference to b\n", "FAIL\tp [build failed]\n"}) {
    CAPTURE(text);
    CHECK(parsed(text).transcript.build_errors == 1);
    CHECK(records(text).empty());
  }
  CHECK(records("FAILED: a \n[1/2] a\nFAILED: b\nFAIL: c \n") == "FAIL a; FAIL b; FAIL c");
}

TEST_CASE("unknown lines: a result may follow a prefix, but not a quotation or prose") {
  for (const char* line : {"web: FAIL limit", "a1 | FAIL limit", "web | FAIL limit", "web  | FAIL limit",
                           "12:00 FAIL limit", "limit: FAIL limit"}) {
    CAPTURE(line);
    CHECK(records(line) == "~FAIL limit");
  }
  for (const char* line : {"'a': FAIL limit", "expected: FAIL limit", "web 1 | FAIL limit", "may FAIL limit",
                           "web: NOFAIL limit", "limit: FAIL other", "saw AssertionError: limit"}) {
    CAPTURE(line);
    CHECK(records(line).empty());
  }
  CHECK(records(std::string(70'000, 'x') + "FAIL limit") == "~FAIL limit");
}

TEST_CASE("unknown lines: a result may end the line, set off from the name") {
  CHECK(records("limit: ok\nlimit PASS\nlimit...FAILED\n") == "~ok limit; ~ok limit; ~FAIL limit");
  for (const char* line : {"limit is ok", "limit: not PASS", "limit: done"}) {
    CAPTURE(line);
    CHECK(records(line).empty());
  }
  CHECK(parsed("PASS", {"PASS"}).records.empty());
}

TEST_CASE("unknown lines: a mention is red only if it says that the label failed, and no more") {
  for (const char* line : {"limit", "limit failed", "check 'limit' failed: got 3", "Test failed: limit"}) {
    CAPTURE(line);
    CHECK(fate("", line) == "Red");
  }
  for (const char* line :
       {"limit broke", "info: using the default limit", "retry failed, so no limit", "a/limit failed",
        "nolimit failed", "limits failed", "f(\"limit\") failed", "limit: 0 failed", "check limit"}) {
    CAPTURE(line);
    CHECK(fate("", line) == "Unseen");
  }
  CHECK(fate("", "+ echo FAIL limit", "FAIL limit") == "Unseen");
}

TEST_CASE("trouble is a phrase in its place") {
  using output::infra_failure_in;
  for (const char* line : {"numpy.ArrayMemoryError: no", "E   MemoryError", "a (std::bad_alloc)",
                           "fork: Cannot allocate memory here", "a(Cannot allocate memory)"}) {
    CAPTURE(line);
    CHECK(infra_failure_in(line) == InfraFailure::Memory);
  }
  for (const char* line : {"Expected: std::bad_alloc", "raises MemoryError", "raises(MemoryError",
                           "raises(MemoryError)", "a (MemoryError, b)", "MemoryError is caught"}) {
    CAPTURE(line);
    CHECK(infra_failure_in(line) == InfraFailure::None);
  }
}

TEST_CASE("JUnit: a class is part of the name only if the user wrote it") {
  const auto run = transcript_of(R"(<?xml version="1.0"?><testsuite><testcase name="a" classname="a"/>
      <testcase name="b" classname="t.global"/><testcase name="c" classname="C"/></testsuite>)",
                                 {});
  CHECK(passed_checks(*run) == std::vector<std::string>{"a", "b", "C.c"});
}

TEST_CASE("a failure that pugixml's runner reports is a check, and one of Boost.Test is no build error") {
  CHECK(records("Test limit failed: admitted\nTest of it failed: no\n") == "FAIL limit {admitted}");
  CHECK(fate("", "t.cpp(9): error: in \"other\": check a == b has failed\n") == "Unseen");
  CHECK(fate("", "t.cpp:9:3: error: expected ';'\n") == "Unseen+Unbuilt");
}
