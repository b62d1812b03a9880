#include "smoke/wait.hpp"

#include <algorithm>
#include <thread>

namespace reproof::smoke {
namespace {

constexpr Duration poll_interval{5};

bool poll(const std::function<bool()>& condition, Clock::time_point end) {
  while (true) {
    // The clock is read first, so that a poller that was starved past the end still gets a fresh look.
    const bool last_look = Clock::now() >= end;
    if (condition()) return true;
    if (last_look) return false;
    std::this_thread::sleep_until(std::min<Clock::time_point>(Clock::now() + poll_interval, end));
  }
}

}  // namespace

bool wait_until(const std::function<bool()>& condition, Duration limit) {
  return poll(condition, Clock::now() + limit);
}

void sample_until(Clock::time_point end, const std::function<void()>& sample) {
  poll(
      [&] {
        sample();
        return false;
      },
      end);
}

}  // namespace reproof::smoke
