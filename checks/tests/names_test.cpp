#include "checks/records/names.hpp"

#include "checks/records/line_steps.hpp"
#include "checks/records/lines.hpp"
#include "checks/records/multi_string_finder.hpp"
#include "testing/catch.hpp"

using namespace reproof::output;

TEST_CASE("a shape ignores numbers, their units and spacing, and nothing else") {
  CHECK(shape_of("took 1 ms") == shape_of("took  1,500 s"));
  CHECK(shape_of("a, b") != shape_of("a b"));
  CHECK(shape_of("took 1") != shape_of("took"));
  CHECK(shape_of("1 cat") != shape_of("1 dog"));
}

TEST_CASE("only a duration at the end is timing") {
  for (const char* text : {"a (1.5 ms)", "a [3s]", "a 12ms", "a # time=3ms"})
    CHECK(without_timing(text) == "a");
  for (const char* text : {"a (ms)", "a(3s)", "a (3 cats)", "a 12s", "a items", "12ms", "a)"})
    CHECK(without_timing(text) == text);
}

TEST_CASE("a test is the same with more of its path, but not as the end of prose") {
  CHECK(same_check("t.py::Guard::limit", "Guard.limit"));
  CHECK_FALSE(same_check("Guard.limit", "Other.limit"));
  CHECK_FALSE(same_check("reads rate.limit", "limit"));
}

TEST_CASE("a label with a space is no part of a file's name") {
  CHECK(inside_file_name("reads limit.json", {.at = 6, .size = 5}));
  CHECK_FALSE(inside_file_name("reads limit.json", {.at = 0, .size = 11}));
}

TEST_CASE("a label fits a whole name, a component or a part") {
  const Span first{.at = 0, .size = 1};
  const Span later{.at = 2, .size = 1};
  CHECK(quality_in_qualified("a[1]", first) == MatchQuality::Whole);
  CHECK(quality_in_qualified("ab", first) == MatchQuality::Part);
  CHECK(quality_in_qualified("S.a", later) == MatchQuality::Component);
  CHECK(quality_in_qualified("S_a", later) == MatchQuality::Part);
  CHECK(quality_in_prose("a (3 ms)", first) == MatchQuality::Whole);
  CHECK(quality_in_prose("a (port 3)", first) == MatchQuality::Component);
  CHECK(quality_in_prose("a (port)", first) == MatchQuality::Part);
  CHECK(quality_in_prose("b: 3", {.at = 3, .size = 1}) == MatchQuality::Part);
}

TEST_CASE("a location is a file and a number") {
  for (std::string_view text : {"a:1: x", "a.c:1:2: x", "a.c(12): x", "a.ts(1,2): x"}) {
    CHECK(eat_location(text));
    CHECK(text == "x");
  }
  for (std::string_view text : {"a.c:12", ":1: x", "123: x", "a.c:: x", "step1: x"}) {
    CAPTURE(text);
    CHECK_FALSE(eat_location(text));
  }
}

TEST_CASE("needles are found wherever a plain search finds them") {
  const MultiStringFinder finder({"ab", "abab", "abb", "aab", "b", "bba", "bbb"});
  for (unsigned bits = 0; bits < 64; ++bits) {
    std::string memory;
    for (unsigned n = 0; n < 6; ++n) memory += "ab"[(bits >> n) % 2];
    // The last bytes lie beyond the text, and must not complete a word.
    const std::string_view text = std::string_view(memory).substr(0, 4);
    std::vector<std::pair<size_t, size_t>> found;
    std::vector<std::pair<size_t, size_t>> expected;
    finder.find(text, [&](size_t word, size_t at) { found.emplace_back(word, at); });
    for (size_t at = 0; at < text.size(); ++at) {
      for (size_t word = 0; word < finder.words().size(); ++word) {
        if (text.substr(at).starts_with(finder.words()[word])) expected.emplace_back(word, at);
      }
    }
    CAPTURE(text);
    REQUIRE((found == expected));
  }
}

TEST_CASE("an empty line is a piece, but a last escape is not") {
  std::vector<std::string> pieces;
  LineSplitter splitter([&](const LinePiece& piece) { pieces.emplace_back(piece.text); });
  splitter.feed("a\n\n\033[0m");
  splitter.finish();
  CHECK(pieces == std::vector<std::string>{"a", ""});
}
