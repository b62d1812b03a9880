// Times the output reader on 100 MB of each kind of output, beside a loop that only finds the lines.

#include <fmt/format.h>
#include <sys/resource.h>

#include <ctime>
#include <functional>

#include "checks/summary.hpp"

namespace {

using namespace reproof;

constexpr size_t kBlock = 4'000'000;
constexpr size_t kBlocks = 25;
constexpr size_t kChunk = 65'536;

template <class Work>
double seconds(Work work) {
  // Processor time, which other programs on the machine disturb less.
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

std::shared_ptr<const Transcript> read_text(std::string_view text, const OutputQuery& query) {
  TranscriptReader reader(query);
  reader.feed(text);
  return reader.finish();
}

bool is_red(const Transcript& baseline, const Transcript& run) {
  return read_run(baseline, run, "limit", "").named == NamedCheck::Red;
}

bool flood(std::string_view name, const OutputQuery& query, const std::function<std::string(size_t)>& line) {
  std::string block;
  for (size_t i = 0; block.size() < kBlock; ++i) block += line(i);
  size_t lines = 0;
  const double finding = seconds([&] {
    for (size_t i = 0; i < kBlocks; ++i) {
      for (size_t at = block.find('\n'); at != std::string::npos; at = block.find('\n', at + 1)) ++lines;
    }
  });
  std::shared_ptr<const Transcript> run;
  const double reading = seconds([&] {
    TranscriptReader reader(query);
    for (size_t i = 0; i < kBlocks; ++i) {
      if (i == kBlocks / 2) reader.feed("\n  FAIL limit\n");
      for (size_t at = 0; at < block.size(); at += kChunk)
        reader.feed(std::string_view(block).substr(at, kChunk));
    }
    run = reader.finish();
  });
  fmt::print("{:<28} {:>9} lines {:>6.2f} s, {:>4.0f} times the loop\n", name, lines, reading,
             reading / finding);
  return is_red(*read_text("  ok   limit\n", query), *run);
}

bool short_runs(const OutputQuery& query) {
  constexpr int kRuns = 20'000;
  const auto baseline = read_text("  ok   limit\n", query);
  bool red = true;
  const double taken = seconds([&] {
    for (int i = 0; i < kRuns; ++i) {
      red &= is_red(*baseline,
                    *read_text("  ok   small\n  FAIL limit\n  ok   limit zero\nsuite finished\n", query));
    }
  });
  fmt::print("a reader, four lines and a reading: {:.1f} µs\n", taken / kRuns * 1e6);
  return red;
}

}  // namespace

int main() {
  const OutputQuery one{
      .labels = {"limit"}, .completion_markers = {"suite finished"}, .progress_pattern = "^  ok   "};
  OutputQuery many = one;
  for (int i = 0; i < 2000; ++i) many.labels.push_back(fmt::format("request {} is refused", i));
  const auto log = [](size_t i) {
    return fmt::format("12:00:01 INFO server: request {} served in 3 ms, 200\n", i);
  };

  bool seen = short_runs(one);
  seen &= flood("yes noise", one, [](size_t) { return "noise\n"; });
  seen &= flood("log lines", one, log);
  seen &= flood("log lines, 2,000 labels", many, log);
  seen &= flood("no line end", one, [](size_t) { return "limit"; });
  seen &= flood("passes", one, [](size_t i) { return fmt::format("  ✓ case {} is admitted\n", i); });
  seen &= flood("failures", one, [](size_t i) { return fmt::format("  FAIL case {}: over the limit\n", i); });
  seen &=
      flood("lines with the label", one, [](size_t i) { return fmt::format("the limit is now {}\n", i); });
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("peak memory {} MB; the named failure was {}\n", usage.ru_maxrss / 1024,
             seen ? "always seen" : "MISSED");
  return seen ? 0 : 1;
}
