#include "relay/toxics/chain.hpp"
#include "testing/catch.hpp"

using namespace reproof::relay;
using namespace std::chrono_literals;

namespace {

Toxic toxic(const std::string& type, Attributes attributes, const std::string& name = "t") {
  for (const std::string& attribute : toxic_type(type).attributes) attributes.emplace(attribute, 0);
  return {.name = name, .type = type, .attributes = std::move(attributes)};
}

/// A chain on a clock that the test moves.
struct Line {
  explicit Line(const std::vector<Toxic>& toxics) { set(toxics); }

  void set(const std::vector<Toxic>& toxics) { chain.update(toxics, Direction::Downstream, random); }

  Offer at(std::chrono::milliseconds time, std::uint64_t position, StreamEnd ending = StreamEnd::None) {
    Moment moment{Time() + time};
    const Offer offer = chain.narrow({position, ending}, moment, random);
    wake = moment.wake.time_since_epoch();
    return offer;
  }

  ToxicChain chain;
  Random random{1};
  Time::duration wake{};
};

}  // namespace

TEST_CASE("latency counts from each chunk's arrival, and the end waits behind the data") {
  Line line({toxic("latency", {{"latency", 100}})});
  CHECK(line.at(0ms, 10).position == 0);
  CHECK(line.wake == 100ms);
  CHECK(line.at(20ms, 30, StreamEnd::HalfClose).position == 0);
  const Offer first = line.at(100ms, 30, StreamEnd::HalfClose);
  CHECK(first.position == 10);
  CHECK(first.ending == StreamEnd::None);
  CHECK(line.at(120ms, 30, StreamEnd::HalfClose).ending == StreamEnd::HalfClose);
}

TEST_CASE("jitter varies the latency within its range") {
  Line line({toxic("latency", {{"latency", 100}, {"jitter", 20}})});
  std::vector<Time::duration> delays;
  for (int n = 1; n <= 200; ++n) {
    line.at(n * 1s, static_cast<std::uint64_t>(n));
    delays.emplace_back(line.wake - n * 1s);
  }
  CHECK(std::ranges::min(delays) >= 80ms);
  CHECK(std::ranges::min(delays) < 85ms);
  CHECK(std::ranges::max(delays) > 115ms);
  CHECK(std::ranges::max(delays) <= 120ms);
}

TEST_CASE("two toxics add up, and a change reaches bytes that wait") {
  Line line({toxic("latency", {{"latency", 100}}, "a"), toxic("latency", {{"latency", 50}}, "b")});
  line.at(0ms, 10);
  CHECK(line.at(100ms, 20).position == 0);
  CHECK(line.at(150ms, 20).position == 10);
  line.set({toxic("latency", {{"latency", 60}}, "a")});
  CHECK(line.at(159ms, 20).position == 10);
  CHECK(line.at(160ms, 30).position == 20);
  line.set({});
  CHECK(line.at(160ms, 30).position == 30);
}

TEST_CASE("bandwidth is in 1000 bytes a second, and idle time is not saved up") {
  Line line({toxic("bandwidth", {{"rate", 2}})});
  CHECK(line.at(0ms, 5000).position == 0);
  CHECK(line.wake == 10ms);
  CHECK(line.at(1000ms, 5000).position == 2000);
  CHECK(line.at(9000ms, 5000).position == 5000);
  CHECK(line.at(20'000ms, 9000).position == 5000);
  CHECK(line.at(20'500ms, 9000).position == 6000);
}

TEST_CASE("a bandwidth of 0 passes nothing and saves up nothing, and noop passes all") {
  Line line({toxic("bandwidth", {})});
  line.at(0ms, 5000);
  CHECK(line.at(1h, 5000, StreamEnd::HalfClose).position == 0);
  line.set({toxic("bandwidth", {{"rate", 1}})});
  CHECK(line.at(2h, 5000).position == 0);
  line.set({toxic("noop", {}, "other")});
  CHECK(line.at(2h, 5000).position == 5000);
}

TEST_CASE("slow_close delays only the end") {
  Line line({toxic("slow_close", {{"delay", 100}})});
  CHECK(line.at(50ms, 10, StreamEnd::HalfClose).position == 10);
  CHECK(line.at(149ms, 10, StreamEnd::HalfClose).ending == StreamEnd::None);
  CHECK(line.at(150ms, 10, StreamEnd::HalfClose).ending == StreamEnd::HalfClose);
}

TEST_CASE("timeout discards, and closes when the data has paused or it is removed") {
  Line timed({toxic("timeout", {{"timeout", 100}})});
  CHECK(timed.at(0ms, 10).discard);
  CHECK(timed.at(50ms, 20).ending == StreamEnd::None);
  CHECK(timed.at(149ms, 20).ending == StreamEnd::None);
  CHECK(timed.at(150ms, 20).ending == StreamEnd::Close);

  Line endless({toxic("timeout", {})});
  endless.at(0ms, 10);
  CHECK(endless.at(24h, 10).ending == StreamEnd::None);
  endless.set({});
  const Offer last = endless.at(24h, 20);
  CHECK(last.ending == StreamEnd::Close);
  CHECK(last.discard);
}

TEST_CASE("reset_peer passes nothing and resets a time after the first byte") {
  Line idle({toxic("reset_peer", {})});
  CHECK(idle.at(0ms, 0).ending == StreamEnd::None);
  CHECK(idle.at(24h, 0).ending == StreamEnd::None);
  CHECK(idle.at(24h, 0, StreamEnd::HalfClose).ending == StreamEnd::Reset);

  Line line({toxic("reset_peer", {{"timeout", 100}})});
  CHECK(line.at(0ms, 10).position == 0);
  CHECK(line.at(99ms, 10, StreamEnd::HalfClose).ending == StreamEnd::None);
  CHECK(line.at(100ms, 10, StreamEnd::HalfClose).ending == StreamEnd::Reset);
}

TEST_CASE("the slicer passes one slice at a time") {
  Line line({toxic("slicer", {{"average_size", 10}, {"size_variation", 3}, {"delay", 2000}})});
  std::uint64_t passed = 0;
  for (int n = 0; n < 50; ++n) {
    const std::uint64_t next = line.at(n * 2ms, 10'000).position;
    CHECK((next >= passed + 7 && next <= passed + 13));
    CHECK(line.at(n * 2ms + 1ms, 10'000).position == next);
    passed = next;
  }
}

TEST_CASE("limit_data counts from when it joins an open connection") {
  Line line({});
  line.at(0ms, 100);
  line.set({toxic("limit_data", {{"bytes", 5}})});
  CHECK(line.at(0ms, 104).ending == StreamEnd::None);
  const Offer last = line.at(0ms, 200);
  CHECK(last.position == 105);
  CHECK(last.ending == StreamEnd::Close);
}

TEST_CASE("toxicity is a chance for each connection, and a toxic keeps to its stream") {
  Random random(1);
  const auto affected = [&](double toxicity, Direction stream) {
    Toxic black_hole = toxic("timeout", {});
    black_hole.toxicity = toxicity;
    int count = 0;
    for (int n = 0; n < 1000; ++n) {
      ToxicChain chain;
      chain.update({black_hole}, stream, random);
      Moment moment{Time()};
      count += static_cast<int>(chain.narrow({.position = 1}, moment, random).discard);
    }
    return count;
  };
  CHECK(affected(0, Direction::Downstream) == 0);
  CHECK(affected(1, Direction::Downstream) == 1000);
  CHECK(affected(1, Direction::Upstream) == 0);
  CHECK(std::abs(affected(0.3, Direction::Downstream) - 300) < 60);
}

TEST_CASE("a latency behind a timeout that is due cannot keep the connection open") {
  Line line({toxic("timeout", {{"timeout", 100}}, "a"), toxic("latency", {{"latency", 100}}, "b")});
  line.at(0ms, 10);
  line.at(100ms, 10);
  line.at(150ms, 30);
  CHECK(line.at(200ms, 40).ending == StreamEnd::Close);
}
