#pragma once
// The lines of JSON between the runner and a warm process. Each request but `stop_request` gets one answer.

#include <string_view>

#include "runner/schedule/warm_rounds.hpp"
#include "support/files.hpp"

namespace reproof {

/// Has it remove these files, and go on with no mutant until the step `start`.
std::string prepare_request(std::size_t start, const std::vector<fs::path>& to_remove);
std::string probe_request();
std::string round_request(const Round& round);
/// A process that can end its round early then answers for that round.
std::string stop_request();

struct WarmAnswer {
  /// Why nothing may be concluded from it. Empty if all is well.
  std::string doubt;
  /// The process cannot be put back as it was.
  bool is_spent = false;

  /// Of `prepare_request`: the framework's own folders, whose files do not depend on a switch.
  std::vector<fs::path> caches;

  WarmProbe probe;

  // Of a round.
  int exit_code = 0;
  /// With the tests before its start.
  std::size_t passed = 0;
  std::size_t last_step = 0;
  bool was_hit = false;
  /// The tests use something that no round starts afresh, and that could hide a fault.
  bool shares_state = false;
};

/// A line of another shape gives a doubt.
WarmAnswer parse_warm_answer(std::string_view line);

}  // namespace reproof
