#pragma once

#include <future>
#include <map>

#include "runner/execution/trial_runner.hpp"
#include "runner/execution/warm_messages.hpp"
#include "support/descriptor.hpp"

namespace reproof {

struct RoundLimits {
  Milliseconds clock{0};
  /// 0: no limit.
  Milliseconds cpu{0};
  /// For each step, in a process that can break off its own tests and go on. 0: no limit.
  Milliseconds step_cpu{0};
};

/// The bytes of a file with a written mutant, by its name in the project.
using EditedFiles = std::map<std::string, std::string>;

struct RoundResult {
  WarmAnswer answer;
  /// Its kind is `Exited` or `TimedOut`.
  JobEnding ending;
  /// What the plug-in reported of a project at `root`. Empty for a round that passed, unless it `runs_on`.
  std::string reported;
  fs::path root;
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

  [[nodiscard]] std::size_t position() const { return position_; }
  /// A round with no mutant has passed here that covers this one, and no round since can have changed that.
  /// Another process cannot vouch for it, since each has its own random seeds.
  [[nodiscard]] bool has_passed(const Round& round) const;

  RoundResult probe();
  /// The other files of the setup's mutant are as in the project.
  RoundResult run(const Round& round, const EditedFiles& edited, const RoundLimits& limits);

 private:
  /// What the trial's thread tells the worker's.
  struct Place {
    fs::path root;
    fs::path plugins;
    fs::path switch_table;
    std::vector<WrittenFolder> written;
    pid_t supervisor = 0;
  };

  JobEnding run_command(const TrialEnvironment& environment, std::promise<void>& is_placed);
  /// Sets `ending`, if given, to how long that took and whether a limit cut it.
  WarmAnswer ask(const std::string& request, const RoundLimits& limits, JobEnding* ending = nullptr);
  std::optional<std::string> next_line(Milliseconds longest_wait);
  WarmAnswer move_to(std::size_t start);
  WarmAnswer write(const EditedFiles& edited);
  /// False if they cannot be listed.
  bool note_files();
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
  bool forks_ = false;
  std::size_t position_ = 0;
  std::vector<Round> passed_;
  /// Nothing while the files are as the trial's setup has them.
  std::optional<EditedFiles> edited_;
  std::vector<fs::path> ignored_;
  // As they are between rounds. Nothing before the first.
  std::optional<WrittenFiles> files_;
  std::vector<pid_t> processes_;
};

}  // namespace reproof
