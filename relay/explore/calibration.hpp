#pragma once
// What the first two runs of a test show, which every later schedule needs.

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "relay/explore/schedule.hpp"

namespace reproof::explore {

struct Calibration {
  /// The words that both runs' requests had. Any other may be a random id.
  std::set<std::string, std::less<>> steady_words;
  /// Likewise their marks, each with its text.
  std::set<std::pair<std::string, std::uint8_t>> steady_marks;
  /// Clients take turns on connections.
  bool pooled = false;
  /// The plain run's steps that came after the reply before them on their connection, but do not wait for it.
  std::vector<size_t> independent;
  /// The longest time between two requests of the plain run.
  Duration longest_silence{0};

  /// Clients may use one connection at the same time.
  [[nodiscard]] bool multiplexed() const { return !independent.empty(); }
  /// With `*` for each run of words that may differ next time.
  [[nodiscard]] std::string pattern_of(std::string_view text) const;
  /// How long to wait for a request that may take `expected` to come.
  [[nodiscard]] Duration patience(Duration expected = {}) const;
};

/// The second run. Clients that do not overlap look like one if they share a pool, so it holds each request
/// until the next one on its connection is due: a client that was not waiting for it then opens another.
Schedule probe_schedule(const Trace& plain);

/// Also parts the clients in `probe` that it finds to have shared a connection.
Calibration calibrate(const Trace& plain, Trace& probe);

}  // namespace reproof::explore
