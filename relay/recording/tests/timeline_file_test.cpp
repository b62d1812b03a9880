#include "relay/recording/timeline_file.hpp"

#include "support/files.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace std::chrono_literals;

namespace {

TimelineWriter::Time at(std::uint64_t microseconds) {
  return TimelineWriter::Time(1h + std::chrono::microseconds(microseconds));
}

/// Each frame's time is its sequence number.
void add_frames(TimelineWriter& writer, std::uint64_t first, std::uint64_t count) {
  for (std::uint64_t n = first; n < first + count; ++n)
    writer.add({n, at(n), 1, "upstream", "PUB", "a", 10, "forwarded"});
  writer.flush();
}

}  // namespace

TEST_CASE("a timeline holds frames, releases and windows on one clock, and any bytes survive") {
  const TempDir dir;
  const std::string odd("a\tb\n%41\0\xff", 9);
  TimelineWriter late(dir.path(), "late");
  late.open_window("open", "count", at(150));
  late.flush();
  TimelineWriter early(dir.path(), odd);
  early.open_window("stall", "hold", at(100));
  early.add({7, at(110), 2, "downstream", "MSG", odd, 30, "held"});
  early.flush();
  early.add_body(7, 12);
  early.release(6, at(120));
  early.release(7, at(130));
  early.close_window("stall", at(140));
  early.flush();
  CHECK(
      read_timeline(dir.path()) ==
      Timeline{{odd, {{10us, 2, "downstream", "MSG", odd, 42, "held", 30us}}, {{"stall", "hold", 0us, 40us}}},
               {"late", {}, {{"open", "count", 50us, std::nullopt}}}});
  CHECK(read_timeline(dir.path() / "absent").empty());
}

TEST_CASE("a busy proxy leaves a gap, and records again when a rule is armed") {
  const TempDir dir;
  TimelineWriter writer(dir.path(), "p");
  add_frames(writer, 0, 5000);
  writer.open_window("stall", "hold", at(5000));
  add_frames(writer, 5000, 3);
  ProxyTimeline proxy = read_timeline(dir.path()).at(0);
  CHECK(proxy.frames.size() == 203);
  CHECK(proxy.frames.back().time == 5002us);
  CHECK(proxy.gaps == std::vector{200us});

  for (std::uint64_t round = 6; round < 300; ++round) {
    writer.open_window("again", "count", at(round * 1000));
    add_frames(writer, round * 1000, 300);
    writer.close_window("again", at(round * 1000 + 500));
  }
  proxy = read_timeline(dir.path()).at(0);
  CHECK(proxy.frames.size() == TimelineWriter::max_frames);
  CHECK(proxy.windows.size() == TimelineWriter::max_windows);
  CHECK(proxy.gaps.back() > proxy.frames.back().time);
}

TEST_CASE("many proxies share a run's frames") {
  const TempDir dir;
  for (std::uint64_t n = 0; n < 40; ++n) {
    TimelineWriter writer(dir.path(), std::to_string(n));
    add_frames(writer, n * 1000, 100);
  }
  const Timeline timeline = read_timeline(dir.path());
  REQUIRE(timeline.size() == max_timeline_proxies);
  CHECK(timeline.back().proxy == "31");
  CHECK(timeline.front().frames.size() == 62);
  CHECK(timeline.front().gaps == std::vector{62us});
}

TEST_CASE("a torn last line is ignored, and a damaged timeline is left out") {
  const TempDir dir;
  const std::string sound = "reproof-timeline 1\nproxy\tp\narmed\tr\thold\t5\n";
  write_file(dir.path() / "torn.timeline", sound + "disarmed\t0\t6");
  write_file(dir.path() / "damaged.timeline", sound + "released\t3\t6\n");
  write_file(dir.path() / "newer.timeline", "reproof-timeline 2\nproxy\tp\narmed\tr\thold\t5\n");
  CHECK(read_timeline(dir.path()) == Timeline{{"p", {}, {{"r", "hold", 0us, std::nullopt}}}});
}

TEST_CASE("a timeline that cannot be written says so once") {
  const TempDir dir;
  write_file(dir.path() / "file", "");
  TimelineWriter writer(dir.path() / "file", "p");
  CHECK_THROWS_WITH(add_frames(writer, 0, 1), Has("no timeline is kept"));
  CHECK_NOTHROW(add_frames(writer, 1, 1));
}
