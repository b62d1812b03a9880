// The samples are what the real frameworks printed. samples/capture describes the suites and their modes.

#include "checks/tests/reader.hpp"
#include "checks/tests/sample.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/locations.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// `expected` is a list such as "fail=Red skip=Skipped". The mode `pass` is the baseline.
void expect(const std::string& name, const std::string& label, std::string_view expected) {
  std::vector<std::string> actual;
  for (const std::string_view pair : split(expected, ' ')) {
    const std::string mode(pair.substr(0, pair.find('=')));
    actual.push_back(mode + "=" + fate(sample(name, "pass"), sample(name, mode), label));
  }
  CAPTURE(name, label);
  CHECK(join(actual, " ") == expected);
}

std::string red_checks(const std::string& name, std::string_view mode) {
  return join(reading_of(sample(name, "pass"), sample(name, mode), "").red_checks, "\n");
}

const char* const kMessage = "eleven is refused";

}  // namespace

TEST_CASE("GoogleTest") {
  for (const char* label : {"Guard.limit", "limit", "[  FAILED  ] Guard.limit"}) {
    expect("gtest", label,
           "pass=Passed fail=Red other=Passed skip=Skipped crash=Vanished memory=OutOfMemory");
  }
  expect("gtest", kMessage, "pass=Unseen fail=Red other=Unseen crash=Unseen");
  expect("gtest-brief", "Guard.limit", "pass=Unseen fail=Red");
  expect("gtest-junit", "limit", "pass=Passed fail=Red other=Passed skip=Skipped memory=OutOfMemory");
  CHECK(red_checks("gtest", "fail") ==
        "Guard.limit: Value of: admit() Actual: true Expected: false eleven is refused");

  const std::string failed = sample("gtest", "fail");
  CHECK(fate(sample("gtest", "pass"), failed.substr(0, failed.find("[  FAILED"))) == "Red");
}

TEST_CASE("Catch2") {
  for (const char* name : {"catch2", "catch3"}) {
    expect(name, "limit", "pass=Unseen fail=Red crash=Red memory=OutOfMemory wrap=Unseen");
    expect(name, "above ten", "fail=Red other=Unseen");
    expect(name, kMessage, "fail=Red other=Unseen crash=Unseen memory=Unseen+Memory");
    // Only the program can say whether a test that passed has this as its whole name.
    expect(name, "print all of it on the console", "fail=Unseen wrap=Unclear");
    CHECK_THAT(red_checks(name, "fail"), Has("limit > above ten: CHECK_FALSE( admit() )"));
  }
  expect("catch3", "limit", "skip=Skipped");
  CHECK(fate("", "an earlier test logs: std::bad_alloc\n" + sample("catch2", "fail")) == "Red");
  expect("catch2-success", "limit", "pass=Passed fail=Red other=Passed");
  expect("catch2-junit", "limit", "pass=Passed fail=Red other=Passed memory=OutOfMemory");
}

TEST_CASE("doctest") {
  expect("doctest", "limit", "pass=Unseen fail=Red crash=Red memory=OutOfMemory timeout=TimedOut");
  expect("doctest", kMessage, "fail=Red other=Unseen memory=Unseen+Memory");
  expect("doctest", "known fault", "tolerated=Skipped");
  expect("doctest-success", "limit", "pass=Passed fail=Red other=Passed");
}

TEST_CASE("CTest") {
  expect("ctest", "Guard.limit",
         "pass=Passed fail=Red other=Passed skip=Skipped crash=Red timeout=TimedOut missing=NotStarted");
  expect("ctest-output", "limit",
         "pass=Passed fail=Red other=Passed crash=Red timeout=TimedOut memory=OutOfMemory");
  expect("ctest-junit", "Guard.limit",
         "pass=Passed fail=Red other=Passed skip=Skipped missing=NotStarted memory=OutOfMemory");
  expect("ctest-junit", "Guard.limit", "timeout=Cancelled");
  CHECK(red_checks("ctest", "timeout").empty());
}

TEST_CASE("CTest around a GoogleTest program") {
  expect("ctest-verbose", "limit",
         "pass=Passed fail=Red other=Passed crash=Vanished timeout=Vanished+Timeout memory=OutOfMemory");
  expect("ctest-whole", "limit",
         "pass=Unseen fail=Red other=Passed crash=Unseen timeout=Unseen+Timeout memory=OutOfMemory");
  for (const char* name : {"ctest-verbose", "ctest-whole"}) {
    expect(name, "unit", "pass=Passed fail=Red timeout=TimedOut memory=OutOfMemory");
    expect(name, kMessage, "fail=Red other=Unseen");
  }
}

TEST_CASE("CTest's parallel tests do not mix") {
  const auto prefixed = [](const std::string& text, const std::string& prefix) {
    std::vector<std::string> lines{prefix + "Test command: t"};
    for (const std::string_view line : split_lines(text)) lines.push_back(prefix + std::string(line));
    return lines;
  };
  const auto first = prefixed(sample("catch2", "fail"), "1: ");
  const auto second = prefixed(sample("catch2", "wrap"), "2: ");
  std::string run = "    Start 1: a\n    Start 2: b\n";
  for (size_t i = 0; i < std::max(first.size(), second.size()); ++i) {
    if (i < first.size()) run += first[i] + "\n";
    if (i < second.size()) run += second[i] + "\n";
  }
  CHECK(fate("", run, "limit") == "Red");
  CHECK(fate("", run, "all of it on the console") == "Unclear");
}

TEST_CASE("the console gives the cause that CTest's results file lacks") {
  const OutputQuery query{.labels = {"Guard.limit"}};
  TranscriptReader reader(query);
  reader.feed(sample("ctest", "timeout"));
  reader.feed_junit(whole(sample("ctest-junit", "timeout")));
  CHECK(read_run(*transcript_of("", query), *reader.finish(), "Guard.limit", "").named ==
        NamedCheck::TimedOut);
}

TEST_CASE("pytest") {
  for (const char* label : {"test_limit", "test_guard.py::test_limit"}) {
    for (const char* name : {"pytest", "pytest-quiet"}) {
      expect(name, label, "pass=Unseen fail=Red timeout=TimedOut memory=OutOfMemory error=Red");
    }
    for (const char* name : {"pytest-verbose", "pytest9-verbose"}) {
      expect(name, label,
             "pass=Passed fail=Red other=Passed skip=Skipped timeout=TimedOut memory=OutOfMemory "
             "crash=Vanished");
    }
  }
  expect("pytest-junit", "test_limit",
         "pass=Passed fail=Red other=Passed skip=Skipped timeout=TimedOut memory=OutOfMemory");
  for (const char* name : {"pytest", "pytest-quiet", "pytest-verbose", "pytest-junit"}) {
    expect(name, kMessage, "fail=Red other=Unseen error=Unseen timeout=Unseen+Timeout");
    CHECK(reading_of("", sample(name, "skip"), "").skipped_checks == 1);
    CHECK(reading_of("", sample(name, "fail"), "").red_checks.size() == 1);
  }
}

TEST_CASE("unittest") {
  expect("unittest", "test_limit", "pass=Unseen fail=Red memory=OutOfMemory error=Red");
  CHECK(reading_of("", sample("unittest", "fail"), "").red_checks.size() == 1);
  expect("unittest", kMessage, "fail=Red other=Unseen error=Unseen");
  expect("unittest-verbose", "test_limit",
         "pass=Passed fail=Red other=Passed skip=Skipped memory=OutOfMemory");
}

TEST_CASE("node:test") {
  for (const char* name : {"node-tap", "node-spec", "node26-spec"}) {
    expect(name, "limit",
           "pass=Passed fail=Red other=Passed skip=Skipped todo=Skipped crash=Vanished timeout=TimedOut "
           "memory=Vanished+Memory");
    expect(name, "guard", "fail=Red timeout=TimedOut crash=Vanished");
    expect(name, kMessage, "fail=Red other=Unseen todo=Unseen");
    CHECK(red_checks(name, "timeout").empty());
    CHECK(red_checks(name, "memory").empty());
  }
  expect("node-junit", "limit",
         "pass=Passed fail=Red other=Passed skip=Skipped todo=Skipped timeout=TimedOut");
  expect("node-plain", kMessage, "fail=Red error=Unseen");
}

TEST_CASE("go test") {
  expect("go", "TestLimit", "pass=Unseen fail=Red crash=Red timeout=Unseen+Timeout");
  expect("go-verbose", "TestLimit", "pass=Passed fail=Red other=Passed crash=Red timeout=Vanished+Timeout");
  expect("go-verbose", "above_ten", "fail=Red skip=Skipped");
  for (const char* name : {"go", "go-verbose"}) expect(name, kMessage, "fail=Red other=Unseen");
}

TEST_CASE("cargo test") {
  expect("cargo", "limit", "pass=Passed fail=Red other=Passed crash=Vanished memory=Vanished+Memory");
  expect("cargo-nocapture", "tests::limit", "pass=Passed fail=Red other=Passed");
  expect("cargo-quiet", "tests::limit", "pass=Unseen fail=Red");
  for (const char* name : {"cargo", "cargo-nocapture", "cargo-quiet"})
    expect(name, kMessage, "fail=Red other=Unseen");
  CHECK(fate_at_baseline(sample("cargo", "pass"), "stored") == "Skipped");
}

TEST_CASE("no framework's output hides what follows it") {
  for (const auto& entry : fs::directory_iterator(source_dir() / "checks/tests/samples")) {
    const std::string name = entry.path().stem();
    if (entry.path().extension() != ".txt" || name.ends_with("junit")) continue;
    const std::string all = read_file(entry.path());
    for (std::string_view line : split_lines(all)) {
      if (!line.starts_with("@@ ")) continue;
      CAPTURE(name, line);
      CHECK(fate("ok last\n", sample(name, line.substr(3)) + "ok first\nFAIL last\n", "last") == "Red");
    }
  }
}

TEST_CASE("a file that is not JUnit XML is refused") {
  TranscriptReader reader({});
  CHECK_THROWS_WITH(reader.feed_junit(whole("<testsuite><testcase")), Has("not valid XML"));
  CHECK_THROWS_WITH(reader.feed_junit(whole("<html/>")), Has("<html>"));
  CHECK_THROWS_AS(reader.feed_junit(whole("")), Error);
}
