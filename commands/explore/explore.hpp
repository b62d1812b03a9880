#pragma once

#include <optional>
#include <string>
#include <vector>

#include "relay/explore/exploration.hpp"
#include "relay/net/explored_run.hpp"
#include "reports/progress.hpp"
#include "support/error.hpp"
#include "support/job_ending.hpp"
#include "support/stop_signal.hpp"

namespace reproof::explore {

struct CommandRequest {
  /// A shell line, which runs in the current folder.
  std::string command;
  /// Empty if the command starts relays of its own.
  std::vector<relay::Upstream> upstreams;
  ExploreOptions options;
  /// Runs this instead of a search.
  std::optional<Reproduction> replay;
  /// For one run. Left out, it follows from how long the first takes.
  std::optional<Milliseconds> timeout;
  /// No run of the search starts later.
  StopTime deadline;
  /// The line that replays a finding, for reports. May be empty.
  std::string replay_line;
};

struct CommandResult {
  std::string command;
  Exploration exploration;
  bool is_replay = false;
  std::string replay_line;
  Milliseconds duration{0};
  /// The last lines that the last failed run printed.
  std::vector<std::string> output;
};

CommandResult run_explore(const CommandRequest& request, Progress& progress);

ExitCode exit_code(const CommandResult& result);

}  // namespace reproof::explore
