#include "checks/tests/reader.hpp"

using namespace reproof;
using namespace reproof::testing;
using namespace std::string_literals;

namespace {

size_t marks(std::string_view output, const std::optional<std::string>& pattern = {}) {
  return read_baseline(*transcript_of(output, {.progress_pattern = pattern}), "", "").marks;
}

bool completed(std::string_view output, const std::string& marker) {
  return read_baseline(*transcript_of(output, {.completion_markers = {marker}}), "", marker).completed;
}

}  // namespace

TEST_CASE("colour, line ends, NUL and invalid bytes change nothing") {
  const std::string run = GENERATE("  \033[31mFAIL\033[0m \033[1mlim\033[0mit\r\n"s,
                                   "\377\376\0FAIL li\0mit\n"s, "50%\r\033[2KFAIL limit\r"s,
                                   "\xef\xbb\xbf"
                                   "FAIL limit"s,
                                   "\033]8;;file:///t\033\\FAIL\033]8;;\a\033(B limit\n"s);
  CHECK(fate("ok limit\r\nok limit zero\r\n", run) == "Red");
}

TEST_CASE("the result does not depend on where chunks are cut") {
  const OutputQuery query{
      .labels = {"limit"}, .completion_markers = {"all\ndone"}, .progress_pattern = "✓ \\w+\\n(?!\\n)"};
  const std::string run =
      "✓ a\r\n\033[31m✗\033[0m limit\r\n    got é\r\n" + std::string(70'000, 'x') + "\n✓ b\rall\r\ndone";
  const size_t size = GENERATE(1, 2, 3, 7, 4096, 65'536, 100'000);
  TranscriptReader reader(query);
  for (size_t at = 0; at < run.size(); at += size) reader.feed(std::string_view(run).substr(at, size));
  const CheckSummary reading =
      read_run(*transcript_of("✓ limit\n", query), *reader.finish(), "limit", "all\ndone");
  CHECK(reading.named == NamedCheck::Red);
  CHECK(reading.marks == 2);
  CHECK(reading.completed);
  CHECK(reading.red_checks == std::vector<std::string>{"limit: got é"});
}

TEST_CASE("marks are matches of a JavaScript pattern") {
  CHECK(marks("✓ a\n  ✓ b\nc ✓\n✗ d\n") == 2);
  CHECK(marks("✓ a ✓\n", "✓") == 2);
  CHECK(marks("  ✓ a\n  ✗ b\n  → c\n\377\n", "^  [✓✗]") == 2);
  CHECK(marks("\033[32m  ok   \033[0ma\r\n", "^  ok   a$") == 1);
  CHECK(marks("✓\n", "\\u2713") == 1);
  CHECK(marks("✓\n", "\\u{2713}") == 1);
  CHECK(marks("a\nb\na\nc\n", "a[^]b") == 1);
  CHECK(marks("é\nb\n", "x*") == 5);
  CHECK_THROWS_WITH(validate_progress_pattern("ok (a"), Has("missing closing parenthesis") && Has("ok (a"));
}

TEST_CASE("marks are counted once in a long output") {
  const std::string output = repeated("✓ é\nnext\n", 200'000);
  CHECK(marks(output, "^✓") == 200'000);
  CHECK(marks(output, "é\\nnext$") == 200'000);
  CHECK(marks(output, "(?<=next\\n)✓") == 199'999);
  CHECK(marks(repeated("✓", 400'000), "✓") == 400'000);
  CHECK(marks(repeated("✓", 400'000), "^✓") == 1);
  CHECK(marks(repeated("✓", 400'000)) == 1);
}

TEST_CASE("a completion marker must be printed, not quoted") {
  CHECK(completed("suite \033[1mfinished\033[0m: 3\n", "suite finished"));
  CHECK(completed("", ""));
  CHECK(completed("│ suite finished │\n", "suite finished"));
  CHECK(completed(std::string(65'530, 'x') + "suite finished", "suite finished"));
  CHECK_FALSE(completed("suite\nfinished\n", "suite finished"));
  CHECK_FALSE(
      completed("  File \"t.py\", line 9, in main\n    print('suite finished', 1 / 0)\n", "suite finished"));
}

TEST_CASE("a baseline can watch thousands of labels") {
  OutputQuery query;
  std::string green;
  for (int i = 0; i < 2000; ++i) {
    query.labels.push_back("check " + std::to_string(i));
    green += "ok " + query.labels.back() + "\n";
  }
  const auto baseline = transcript_of(green, query);
  const auto run = transcript_of("FAIL check 123\nok check 1\n", query);
  std::vector<std::string> red;
  for (const std::string& label : query.labels) {
    REQUIRE(read_baseline(*baseline, label, "").named == NamedCheck::Passed);
    if (read_run(*baseline, *run, label, "").named == NamedCheck::Red) red.push_back(label);
  }
  CHECK(red == std::vector<std::string>{"check 123"});
}
