#pragma once

#include <future>

#include "runner/execution/trial_runner.hpp"
#include "runner/execution/warm_messages.hpp"
#include "support/descriptor.hpp"

namespace reproof {

struct RoundLimits {
  Milliseconds clock{0};
  /// 0: no limit.
  Milliseconds cpu{0};
};

struct RoundResult {
  WarmAnswer answer;
  /// Its kind is `Exited` or `TimedOut`.
  JobEnding ending;
  /// What the plug-in reported, if the round did not pass.
  std::shared_ptr<const Transcript> transcript;
  bool wrote_files = false;
};

/// One trial of the suite's command, in which the test framework waits for rounds. It has the worker until it
/// is destroyed. Files and processes that a round leaves are gone before the next, or else the process is
/// spent.
class WarmProcess {
 public:
  /// `runner` has a probing table. `limit` is for starting, and for each run with no mutant.
  WarmProcess(const TrialRunner& runner, unsigned worker, const TrialSetup& setup, std::string framework,
              Milliseconds limit);
  WarmProcess(const WarmProcess&) = delete;
  WarmProcess& operator=(const WarmProcess&) = delete;
  ~WarmProcess();

  /// A process that forks moves through the suite, and cannot go back.
  [[nodiscard]] bool can_run(const Round& round) const { return !is_spent_ && round.start >= position_; }

  WarmAnswer probe();
  RoundResult run(const Round& round, const RoundLimits& limits);

 private:
  /// What the trial's thread tells the worker's.
  struct Place {
    fs::path root;
    fs::path results;
    fs::path switch_table;
    std::vector<WrittenFolder> written;
    pid_t supervisor = 0;
  };

  JobEnding run_command(const TrialEnvironment& environment, std::promise<void>& is_placed);
  /// Sets `ending`, if given, to how long that took and whether a limit cut it.
  WarmAnswer ask(const std::string& request, const RoundLimits& limits, JobEnding* ending = nullptr);
  std::optional<std::string> next_line(Milliseconds longest_wait);
  WarmAnswer move_to(std::size_t start);
  /// True if the round had written any file.
  bool clean_up();
  [[nodiscard]] std::vector<pid_t> processes() const;

  TrialRunner runner_;
  TrialSetup setup_;
  std::string framework_;
  Milliseconds limit_;

  Place place_;
  Descriptor requests_;
  Descriptor answers_;
  std::string unread_;
  /// Each says its word by closing.
  Pipe cancel_ = make_pipe();
  Pipe ended_ = make_pipe();
  std::future<void> trial_;

  bool has_ended_ = false;
  bool is_spent_ = false;
  std::size_t position_ = 0;
  std::vector<fs::path> ignored_;
  // As they are between rounds. Nothing before the first.
  std::optional<WrittenFiles> files_;
  std::vector<pid_t> processes_;
};

}  // namespace reproof
