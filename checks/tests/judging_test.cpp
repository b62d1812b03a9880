// Which failure belongs to a label, where the output leaves room for doubt.

#include "checks/tests/reader.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

std::string failing_with(const std::string& message) {
  return "[ RUN      ] S.a\nt.cc:1: Failure\n" + message + "\n[  FAILED  ] S.a (0 ms)\n";
}

}  // namespace

TEST_CASE(
    "a message names a check only if the label opens it, under a failure, and no record has the label") {
  CHECK(fate("", failing_with("limit was passed")) == "Red");
  CHECK(fate("ok limit\n", failing_with("limit")) == "Vanished");
  CHECK(fate("ok rate limit\n", failing_with("limit")) == "Vanished");
  CHECK(fate("", failing_with("limits")) == "Unseen");
  CHECK(fate("", "not ok 1 - a # TODO\n  ---\n  error: limit\n") == "Unseen");
}

TEST_CASE("a known name owns a failure only up to the end of a word") {
  CHECK(fate("ok r\n", "FAIL rate limit\n") == "Red");
  CHECK(fate("ok rate\n", "FAIL rate limit\n") == "Unseen");
  CHECK(fate("ok rate li\n", "FAIL rate li mit\n", "li mit") == "Red");
}

TEST_CASE("without a known name, a label must lie in the name or fill a part of it") {
  CHECK(fate("", "FAIL group: limit\n") == "Red");
  CHECK(fate("ok rate limit\n", "FAIL group: limit\n") == "Vanished");
  CHECK(fate("", "FAIL group: limit was 3\n") == "Unseen");
  CHECK(fate("", "FAIL a: b\n", ": b") == "Unseen");
}

TEST_CASE("a thrown message may open an unknown name") {
  CHECK(fate("", "AssertionError: limit is kept\n") == "Red");
  CHECK(fate("", "AssertionError: the limit is kept\n", "limit is") == "Unseen");
  CHECK(fate("ok Limit is 3\n", "Error: Limit was passed\n", "Limit") == "Vanished");
  CHECK(fate("ok limit\n", "AssertionError: limit got 3\n") == "Red");
}

TEST_CASE("a thrown error is no red check of its own") {
  CHECK(reading_of("", "Error: a\n", "").red_checks.empty());
  CHECK(fate_at_baseline("AssertionError: limit\n") == "Red");
}

TEST_CASE("an unknown line does not count beside a record or a failed build") {
  CHECK(fate("FAIL limit\n", "FAIL limit\ncheck limit failed\n") == "Unseen");
  CHECK(fate("", "ninja: build stopped: a\ncheck limit failed\n") == "Unseen+Unbuilt");
  CHECK(fate("skip: limit\n", "check limit failed\n") == "Unseen");
  CHECK(fate("", "check limit failed\n", "FAIL limit") == "Unseen");
  CHECK(fate("", "it says FAIL limit\n", "FAIL limit") == "Red");
}

TEST_CASE("a skip counts only where it takes the place of a pass") {
  CHECK(fate("ok limit\n", "ok limit\nSKIP limit\n") == "Passed");
  CHECK(fate("ok limit\nSKIP limit\n", "SKIP limit\n") == "Vanished");
}

TEST_CASE("a suite with one real failure is red") {
  const std::string timed_out = "  ✖ a\n    'test timed out after 1ms'\n";
  CHECK(fate("", timed_out + "✖ limit\n") == "TimedOut");
  CHECK(fate("", timed_out + "  ✖ b\n✖ limit\n") == "Red");
}

TEST_CASE("the first red check's name finds it again, also where checks share a name") {
  const std::vector<std::string> passes{
      "parse: float", "parse: float [OK][OK]",  "parse: float [true][true]", "line [BAD][BAD]",
      "line [3][3]",  "sum: want two, got two", "sum: want 3, got 3",        "UTF-8: name [a][a]",
      "limit",        "limit: got all"};
  const auto [lost, failure, label] = GENERATE(table<std::size_t, std::string, std::string>(
      {{0, "parse: float", "parse: float"},
       {1, "parse: float [OK][WRONG]", "parse: float [OK]"},
       {2, "parse: float [false][true]", "parse: float [false][true]"},
       {3, "line [BAD][BADLY]", "line [BAD]"},
       {4, "line [3][4]", "line"},
       {5, "sum: want two, got one", "sum: want two, got"},
       {7, "UTF-8: name [a][b]", "UTF-8: name"},
       {8, "limit: got 3", "limit"}}));
  std::string green;
  std::string red;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    green += "[pass] " + passes[i] + "\n";
    red += i == lost ? "[fail] " + failure + "\n" : "[pass] " + passes[i] + "\n";
  }
  const std::string found = reading_of(green, red, "").first_red_name;
  CHECK(found == label);
  CHECK(fate(green, red, found) == "Red");
}
