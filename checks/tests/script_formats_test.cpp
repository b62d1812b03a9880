// The edges of the formats of Python, Go and Rust suites: near misses, and states that the samples do not
// reach.

#include "checks/tests/records.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

const std::string kEquals = std::string(70, '=') + "\n";
const std::string kFailures = "=== FAILURES ===\n";
const std::string kSection = kFailures + "___ test_a ___\n";
const std::string kGo = "=== RUN   TestA\n";
const std::string kCargo = "running 2 tests\n";

}  // namespace

TEST_CASE("pytest: a result is a whole word beside a test's id") {
  CHECK(records("t.py::a[x y] PASSED [ 50%]\nFAILED t.py::b[x y]\n") == "ok t.py::a[x y]; FAIL t.py::b[x y]");
  CHECK(records("t.py::a PASSED [ 50%] \n[gw0] [100%] XFAIL t.py::b\n") == "ok t.py::a; skip t.py::b");
  CHECK(records("t.py::a SKIPPED (see [1] there)\n") == "skip t.py::a");
  CHECK(records("t.py::a PASSEDBY\n").empty());
  CHECK(records("t.py::a printed\nmore\nERROR\n") == "FAIL t.py::a");
  CHECK(claims("t.py::a printed\nmore text\n") == "R.");
  CHECK(claims("t.py::a PASSED\nFAILED t.py::b\nERROR t.py\nSKIPPED [1] t.py:3: why\n") == "TRTT");
  CHECK(records("FAILED t.py::a - limit\n") == "FAIL t.py::a {limit} <limit>");
  CHECK(records("SKIPPED [1] a\n") == "skip [1] a");
}

TEST_CASE("pytest: a section's title is known, and set off by spaces") {
  check_unclaimed("", {" FAILURES ===", "===FAILURES ===", "=== FAILURES ",
                       "=== FAILURES_===", "=== ===", "=== OTHER ==="});
  CHECK(claims("=== warnings summary ===\nFAIL a\n=== 1 passed in 1s ===\nFAIL b\n") == "TT.R");
  CHECK(records(kFailures + "___ ERROR collecting t.py ___\n___ ERROR at setup of a ___\n_ _ _ _\n") ==
        "FAIL a (Hook)");
}

TEST_CASE("pytest: only the error of a failure is reported") {
  CHECK(claims(kSection + "    ValueError: a\ntext\nValueError: a\nMemoryError\nE   a\n") == "TTSSRRR");
  CHECK(claims(kSection + "--- Captured stdout call ---\nE   printed\n") == "TTTT");
}

TEST_CASE("pytest: the totals count the skips that had no name") {
  CHECK(parsed("t.py::a SKIPPED\n=== short test summary info ===\n=== 3 skipped in 1s ===\n")
            .transcript.skipped == 3);
}

TEST_CASE("unittest: a name is a method and a dotted path") {
  CHECK(records("test_a (m.C) ... ok\ntest_b (m.C.test_b) ... expected failure\n") ==
        "ok m.C.test_a; skip m.C.test_b");
  check_unclaimed("", {"check (m.C) ... ok", "test_a.b) ... ok", "test_a (m.C", "test_a (C) ... ok",
                       "test_a (m.C x) ... ok", "test_a (m.C) ok", "test ... ok"});
  CHECK(records(kEquals + "ERROR:  (m.C)\n").empty());
}

TEST_CASE("unittest: a failure's section follows a rule, and reports its error") {
  CHECK(records("ERROR: test_a (m.C)\n").empty());
  CHECK(records(kEquals + "test_a (m.C) ... ok\n") == "ok m.C.test_a");
  const std::string section = kEquals + "FAIL: test_a (m.C)\n";
  CHECK(claims(section + "  ValueError: a\ntext\nValueError: a\nMemoryError\nRan 1 test\n") == ".TTTRR.");
}

TEST_CASE("go test: a package's line ends its tests") {
  CHECK(claims("ok  \tp\t0.01s\nok  \tp\t(cached)\n?   \tp\t[no test files]\nFAIL\tp\t0.01s\n") == "TTTT");
  CHECK(records("ok  \tp\t0.01s\nok  \tp\t(cached)\n").empty());
  CHECK(records("ok  \t0.5s\nFAIL\ta\tb\nok a (cached)\n") == "ok 0.5s; FAIL a\tb; ok a (cached)");
  check_unclaimed(kGo + "FAIL\tp\t0.01s\n", {"    a_test.go:3: text", "    other_test.go:3: text"});
}

TEST_CASE("go test: a log entry is indented and located, and goes on further in") {
  CHECK(records(kGo +
                "    a_test.go:3: one\n        FAIL more\n    a_test.go:4: two\n--- FAIL: TestA (0.00s)\n") ==
        "FAIL TestA {one two}");
  check_unclaimed(kGo, {"a_test.go:3: text", "    a.c:3: text", "    a_test.go:x text"});
}

TEST_CASE("cargo test: each spelling of a result") {
  CHECK(records(kCargo + "test a ... ok <0.1s>\ntest b ... FAILED <0.1s>\ntest c ... ignored\n"
                         "test d ... ignored, why\ntest e ... FAILED (time limit exceeded)\n") ==
        "ok a; FAIL b; skip c; skip d; FAIL e (Timeout)");
  CHECK(claims(kCargo + "test a ... printed\nok\nok\n") == ".RT.");
}

TEST_CASE("cargo test: lines count only between its opening and its totals") {
  check_unclaimed("running late\n", {"test a ... ok"});
  check_unclaimed(kCargo + "test result: ok. 2 passed\n", {"test a ... ok"});
  check_unclaimed(kCargo, {"---- a stdout ----"});
}

TEST_CASE("cargo test: the summary quotes each test's output under its name") {
  CHECK(records(kCargo + "failures:\n---- a stdout ----\nFAIL b\n---- c\nd stdout ----\n") == "FAIL a");
  CHECK(records(kCargo + "successes:\n---- a stdout ----\n").empty());
  CHECK(records(kCargo + "test a ... \nthread 'a' panicked at a.rs:1:1:\nno\nnote: text\nFAILED\n") ==
        "FAIL a {no}");
}
