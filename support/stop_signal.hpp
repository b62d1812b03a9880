#pragma once

#include <chrono>
#include <optional>

namespace reproof {

using WallClock = std::chrono::system_clock;
using StopTime = std::optional<WallClock::time_point>;

/// From now on SIGINT, SIGTERM, SIGHUP and SIGQUIT ask the run to stop instead of ending the process.
void catch_stop_signals();

/// The first such signal, or 0.
int stop_signal();

/// Readable once a signal has come. -1 before `catch_stop_signals`.
int stop_signal_fd();

bool should_stop(const StopTime& deadline);

/// If a signal has come, ends the process by it, so that a calling shell stops too.
void die_of_stop_signal();

}  // namespace reproof
