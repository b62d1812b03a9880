#pragma once
// The lines of JSON between the runner and a warm process. Each request but `stop_request` gets one answer.

#include <string_view>

#include "runner/schedule/warm_rounds.hpp"
#include "support/files.hpp"

namespace reproof {

/// Has it remove these files, and go on with no mutant until the step `start`.
std::string prepare_request(std::size_t start, const std::vector<fs::path>& to_remove);

struct TextToCopy {
  fs::path from;
  fs::path to;
  bool is_mutant = false;
};

/// Has it change these files of the project, and forget what it had made of them.
std::string write_request(const std::vector<TextToCopy>& texts);
std::string probe_request();
/// A process that can break off its own tests does so once a step has used `cpu`, unless that is 0.
std::string round_request(const Round& round, std::chrono::milliseconds cpu);
/// A process that can end its round early then answers for that round.
std::string stop_request();

struct WarmAnswer {
  /// Why nothing may be concluded from it. Empty if all is well.
  std::string doubt;
  /// The process cannot be put back as it was.
  bool is_spent = false;
  /// The command goes on as usual, and must be left to clean up.
  bool ends_itself = false;

  /// Of `prepare_request`: the framework's own folders, whose files do not depend on a switch.
  std::vector<fs::path> caches;
  /// Each round has a process of its own, so nothing in memory passes from one to the next.
  bool forks = false;

  WarmProbe probe;

  // Of a round.
  int exit_code = 0;
  /// With the tests before its start.
  std::size_t passed = 0;
  std::size_t last_step = 0;
  /// The switched mutant ran, or each file with a written one was loaded.
  bool was_hit = false;
  bool was_cut = false;
  /// The tests use something that no round starts afresh, and that could hide a fault.
  bool shares_state = false;
};

/// A line of another shape gives a doubt.
WarmAnswer parse_warm_answer(std::string_view line);

}  // namespace reproof
