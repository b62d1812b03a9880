#pragma once

#include <chrono>
#include <functional>

namespace reproof::smoke {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::milliseconds;

/// The limit for something that must happen: only a broken run waits this long.
inline constexpr Duration patience = std::chrono::seconds(60);

/// True as soon as `condition` holds. False only if it was asked, and did not hold, after `limit` had passed.
[[nodiscard]] bool wait_until(const std::function<bool()>& condition, Duration limit = patience);

/// Calls `sample` again and again until `end`, and at least once.
void sample_until(Clock::time_point end, const std::function<void()>& sample);

}  // namespace reproof::smoke
