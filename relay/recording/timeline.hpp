#pragma once
// What the relays of one run carried, and when. Times count from the run's first frame or window.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace reproof {

struct TimelineFrame {
  std::chrono::microseconds time{0};
  std::uint64_t connection = 0;
  std::string direction;
  std::string verb;
  std::string subject;
  std::uint64_t size = 0;
  /// What the rules did with it on arrival.
  std::string fate;
  /// When a held frame was let go.
  std::optional<std::chrono::microseconds> released;

  bool operator==(const TimelineFrame&) const = default;
};

struct TimelineWindow {
  std::string rule;
  std::string action;
  std::chrono::microseconds opened{0};
  /// Nothing if the rule was never disarmed.
  std::optional<std::chrono::microseconds> closed;

  bool operator==(const TimelineWindow&) const = default;
};

struct ProxyTimeline {
  std::string proxy;
  std::vector<TimelineFrame> frames;
  std::vector<TimelineWindow> windows;
  /// From each of these times until the next listed frame, frames were left out.
  std::vector<std::chrono::microseconds> gaps;

  bool operator==(const ProxyTimeline&) const = default;
};

/// In order of each proxy's first frame or window.
using Timeline = std::vector<ProxyTimeline>;

}  // namespace reproof
