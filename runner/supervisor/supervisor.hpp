#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "runner/supervisor/channel.hpp"
#include "runner/supervisor/job.hpp"
#include "runner/supervisor/job_rules.hpp"
#include "runner/supervisor/namespaces.hpp"
#include "support/error.hpp"
#include "support/stop_signal.hpp"

namespace reproof {

using OutputSink = std::function<void(std::string_view)>;

/// The first argument with which the program starts itself as a supervisor.
inline constexpr std::string_view supervisor_argument = "--internal-supervisor";

/// Someone killed the supervisor.
struct SupervisorLost : Error {
  SupervisorLost() : Error("the process that supervises the suite was killed", ExitCode::TreeUnsafe) {}
};

/// A helper process in a session of its own that runs one worker's jobs and owns all that they start. When
/// the runner dies, it ends them, restores what it guards and removes `scratch`.
class Supervisor {
 public:
  enum class Kind { Guardian, Sandbox };

  /// Throws if the kernel refuses a sandbox.
  Supervisor(Kind kind, const std::filesystem::path& scratch);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// A stop signal or the deadline cancels the job. No process of it is alive on return. `has_failed` is
  /// asked as output arrives, and stops the job by saying yes. Another thread cancels the job by making
  /// `interrupt` readable.
  JobEnding run(const Job& job, const OutputSink& reader, const StopTime& deadline,
                const std::function<bool()>& has_failed = {}, int interrupt = -1);

  /// The processes of a job are among its descendants.
  [[nodiscard]] pid_t pid() const { return helper_->pid(); }

  void enter(const View& view);
  void leave();

  /// Sets the rules for the jobs that follow, and returns what those under the last rules did.
  Observations change_rules(const JobRules& rules);
  /// The files that any undo log keeps.
  void protect(const std::vector<fs::path>& files);

  // Files as its jobs see them.
  void write(const std::filesystem::path& file, std::string_view bytes, WallClock::time_point mtime);
  void set_mtime(const std::filesystem::path& file, WallClock::time_point mtime);
  void remove(const std::filesystem::path& file);
  std::optional<std::string> read(const std::filesystem::path& file);

  /// Keeps the lock behind `fd` until the helper ends.
  void hold_lock(int fd);
  /// The journal to act on if the runner dies. Empty: none.
  void guard(const std::filesystem::path& journal_file, const std::filesystem::path& top,
             std::string_view journal);
  /// Has the helper act as if the runner had died. False if it is still at work after `longest_wait`.
  bool hand_over(Milliseconds longest_wait);

 private:
  FieldReader call(const FieldWriter& request, int attached = -1);
  FieldReader reply();

  Channel channel_{Descriptor()};
  std::optional<Process> helper_;
};

}  // namespace reproof
