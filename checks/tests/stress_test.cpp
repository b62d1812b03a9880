#include <malloc.h>

#include <functional>
#include <random>

#include "checks/tests/reader.hpp"
#include "checks/tests/sample.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

size_t heap_in_use() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

}  // namespace

TEST_CASE("the named failure is seen in a flood, in bounded memory") {
  using Flood = std::function<std::string(size_t)>;
  const auto [name, flood] = GENERATE(table<std::string, Flood>({
      {"noise", [](size_t) { return repeated("noise\n", 3); }},
      {"one endless line", [](size_t) { return std::string(100, 'x'); }},
      {"NULs", [](size_t) { return std::string(100, '\0'); }},
      {"passes", [](size_t i) { return "ok limit " + word(i) + "\n"; }},
      {"failures", [](size_t i) { return "FAIL other " + word(i) + ": limit\n"; }},
      {"longer names", [](size_t i) { return "FAIL limit zero: " + word(i) + "\n"; }},
      {"timeouts", [](size_t i) { return "FAIL t" + word(i) + "\n  'test timed out after 1ms'\n"; }},
      {"mentions", [](size_t i) { return "the limit is " + word(i) + "\n"; }},
      {"errors", [](size_t i) { return "Error: limit is " + word(i) + "\n"; }},
  }));
  CAPTURE(name);
  const OutputQuery query{.labels = {"limit"}, .completion_markers = {"done"}, .progress_pattern = "^ok "};
  const size_t before = heap_in_use();
  TranscriptReader reader(query);
  for (size_t i = 1; i < 500'000; ++i) {
    if (i == 400'000) reader.feed("FAIL limit: got 3\n");
    reader.feed(flood(i));
  }
  CHECK(heap_in_use() < before + 12'000'000);
  const CheckSummary reading =
      read_run(*transcript_of("ok limit\nok limit zero\n", query), *reader.finish(), "limit", "");
  CHECK(reading.named == NamedCheck::Red);
  CHECK(reading.red_checks.size() <= 100);
}

TEST_CASE("damaged and spliced output reads the same however it is cut") {
  std::string all;
  for (const char* name : {"gtest", "catch3", "doctest", "ctest-verbose", "ctest-output", "pytest-verbose",
                           "unittest", "node-tap", "node-spec", "go-verbose", "cargo"}) {
    all += sample(name, "fail") + sample(name, "other");
  }
  const OutputQuery query{.labels = {"limit", "t", "FAIL", "eleven is refused"},
                          .progress_pattern = "^.|\\d+$"};
  const auto baseline = transcript_of("ok limit\n", query);
  std::mt19937 random(GENERATE(1U, 2U));
  for (int round = 0; round < 300; ++round) {
    std::string run;
    for (int piece = 0; piece < 30; ++piece) {
      run += all.substr(random() % all.size(), random() % 300);
      run += random() % 2 == 0 ? '\n' : static_cast<char>(random());
    }
    TranscriptReader whole(query);
    TranscriptReader cut(query);
    whole.feed(run);
    const size_t size = 1 + random() % 40;
    for (size_t at = 0; at < run.size(); at += size) cut.feed(std::string_view(run).substr(at, size));
    const auto first = whole.finish();
    const auto second = cut.finish();
    for (const std::string& label : query.labels) {
      const CheckSummary a = read_run(*baseline, *first, label, "");
      const CheckSummary b = read_run(*baseline, *second, label, "");
      REQUIRE((a.named == b.named && a.marks == b.marks && a.red_checks == b.red_checks));
    }
  }
}
