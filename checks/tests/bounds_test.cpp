// A transcript's memory is bounded. These tests find each bound where it should be.

#include "checks/tests/reader.hpp"
#include "checks/tests/records.hpp"

using namespace reproof;
using namespace reproof::testing;

namespace {

/// So many lines, each with another word after `lead`.
std::string series(const std::string& lead, size_t count) {
  std::string lines;
  for (size_t i = 1; i <= count; ++i) lines += lead + word(i) + "\n";
  return lines;
}

size_t suspects_in(const std::string& output) {
  return transcript_of(output, {.labels = {"limit"}})
      ->labels.at("limit")
      .labelled_failures.begin()
      ->second.size();
}

}  // namespace

TEST_CASE("a label counts in the first 1,024 bytes of a name, and among its first 256 labels") {
  CHECK(fate("", "ok " + std::string(1024, '_') + "limit") == "Passed");
  CHECK(fate("", "ok " + std::string(1025, '_') + "limit") == "Unseen");
  const auto counts_after = [](size_t others) {
    return parsed("ok " + std::string(others, '_') + "limit", {"_", "limit"})
        .transcript.labels.contains("limit");
  };
  CHECK(counts_after(255));
  CHECK_FALSE(counts_after(256));
}

TEST_CASE("100 red checks are listed, from the first 1,000 failures") {
  CHECK(reading_of("", series("FAIL t", 101), "").red_checks.size() == 100);
  CHECK(reading_of("", repeated("FAIL a\n", 999) + "FAIL b\nFAIL c\n", "").red_checks ==
        std::vector<std::string>{"a", "b"});
}

TEST_CASE("a label keeps 64 failures of one shape, and 128 of a kind") {
  CHECK(suspects_in(repeated("FAIL limit: x\n", 200)) == 64);
  CHECK(suspects_in(series("FAIL limit: x", 200)) == 128);
}

TEST_CASE("names are kept until there are 200,000") {
  output::TranscriptBuilder builder({});
  // A name without numbers or timing is kept twice: as it is, and by its shape.
  for (size_t i = 1; i <= 100'001; ++i) builder.add({.name = word(i), .outcome = output::Outcome::Passed});
  CHECK(builder.so_far().names.size() == 200'000);
}

TEST_CASE("details end after 240 bytes") {
  const auto details = [](const std::string& lines) {
    return parsed("FAIL a\n" + lines).transcript.failed.at(0).details;
  };
  const std::string most(238, 'x');
  CHECK(details(" " + most + "\n y\n") == most + " y");
  CHECK(details(" " + most + "x\n y\n") == most + "x");
  CHECK(details(" cut…\n y\n") == "cut…");
}

TEST_CASE("a check keeps 256 messages") {
  const std::string failure = "[ RUN      ] S.a\nt.cc:1: Failure\n";
  CHECK_THAT(records(failure + series("limit ", 255) + "limit 256\n"), Has("<limit 256>"));
  CHECK_THAT(records(failure + series("limit ", 256) + "limit 257\n"), !Has("<limit 257>"));
}

TEST_CASE("a mark is not cut short by the end of a window") {
  const auto run = transcript_of(repeated("x\n", 150'000), {.progress_pattern = "(x\\n){3}|x"});
  CHECK(run->marks == 50'000);
}
