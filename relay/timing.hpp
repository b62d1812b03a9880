#pragma once

#include <algorithm>
#include <chrono>

namespace reproof::relay {

using Time = std::chrono::steady_clock::time_point;

inline constexpr Time never = Time::max();

/// No delay or wait is longer, so that sums of times cannot overflow.
inline constexpr std::chrono::milliseconds longest_wait = std::chrono::hours(24 * 365);

/// The present, as code without a clock sees it, and the earliest time at which that code wants to run again.
struct Moment {
  Time now;
  Time wake = never;

  /// False asks to be woken at `time`.
  bool reached(Time time) {
    if (now >= time) return true;
    wake = std::min(wake, time);
    return false;
  }
};

}  // namespace reproof::relay
