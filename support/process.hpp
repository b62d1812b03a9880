#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/descriptor.hpp"

namespace reproof {

struct Command {
  /// A program without a slash is looked up as `find_program` does.
  std::vector<std::string> argv;
  /// Empty: the caller's.
  std::filesystem::path directory;
  /// Set on top of the caller's environment.
  std::map<std::string, std::string> environment;
};

/// `line`, run by /bin/sh.
Command shell(std::string line, std::filesystem::path directory = {});

/// Searches PATH, then the sbin folders, which an ordinary user's PATH often lacks.
std::optional<std::filesystem::path> find_program(const std::string& name);

struct LaunchOptions {
  /// The child's standard streams; -1 is /dev/null. It inherits no other descriptor.
  int input = -1;
  int output = -1;
  int errors = -1;
  /// A session of its own, and so a process group whose id is its pid.
  bool new_session = true;
  /// SIGKILL when the launching *thread* ends.
  bool dies_with_parent = false;
  /// Runs in the child, so it makes only async-signal-safe calls. False, with errno set, fails the start.
  std::function<bool()> before_exec;
};

/// Starts a child with default signal handling, and leaves the waiting to the caller. Throws if it cannot
/// start.
pid_t launch(const Command& command, const LaunchOptions& options);

struct ExitStatus {
  /// Meaningful when `signal` is 0.
  int code = 0;
  int signal = 0;

  static ExitStatus from_wait(int status);
  [[nodiscard]] bool success() const { return code == 0 && signal == 0; }
  /// "exit 1", "signal 11 (Segmentation fault)".
  [[nodiscard]] std::string describe() const;
  bool operator==(const ExitStatus&) const = default;
};

/// Owns a child. Destruction kills and reaps it, and its group if it leads one. Not thread-safe.
class Process {
 public:
  explicit Process(const Command& command, const LaunchOptions& options = {});
  Process(Process&& other) noexcept;
  Process& operator=(Process&&) = delete;
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }

  /// Safe at any time: the child stays a zombie until destruction, so its pid is never another's.
  void signal(int number) const;
  void signal_group(int number) const;

  /// Lets the child run on, unowned.
  void release() { pid_ = 0; }

  ExitStatus wait();
  /// Nothing if it is still running after `limit`.
  std::optional<ExitStatus> wait_for(std::chrono::milliseconds limit);

 private:
  std::optional<ExitStatus> peek(int flags);

  pid_t pid_;
  bool leads_group_;
};

struct Captured {
  ExitStatus status;
  std::string output;
  std::string errors;
};

/// Runs a command with modest output to its end. Throws if it cannot start or outlasts `limit`.
Captured capture(const Command& command, std::chrono::milliseconds limit = std::chrono::minutes(10));

}  // namespace reproof
