#pragma once

#include <atomic>

#include "relay/recording/timeline.hpp"

namespace reproof {

/// Bounds the frames and windows that a report holds. Thread-safe.
class TimelineBudget {
 public:
  static constexpr std::size_t capacity = 20000;

  /// The timeline if all of it fits in what is left, or else an empty one.
  Timeline admit(Timeline timeline) {
    std::size_t size = 0;
    for (const ProxyTimeline& proxy : timeline) size += proxy.frames.size() + proxy.windows.size();
    for (std::size_t used = used_; used + size <= capacity;) {
      if (used_.compare_exchange_weak(used, used + size)) return timeline;
    }
    return {};
  }

 private:
  std::atomic<std::size_t> used_ = 0;
};

}  // namespace reproof
