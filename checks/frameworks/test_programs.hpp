#pragma once
// A command such as `go test` builds test programs and then runs them. Once they are built, running them
// without it takes a small part of the time. A recorder that it starts in each one's place learns how.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/files.hpp"
#include "support/plain_command.hpp"

namespace reproof {

struct TestProgram {
  /// Runs it in the folder, and with the variables and arguments, that the command gave it.
  std::string line;
  /// Where it is kept, if the command removes it after the run.
  fs::path copy;
};

/// What is known of such a command.
struct ProgramLauncher {
  /// The arguments that have it start each program through the shell script `recorder`. They follow its word
  /// `test`. Empty for another command, and for one whose result is more than that of its programs.
  std::string (*through)(const PlainCommand&, const std::string& recorder);
  /// A shell pattern for the paths of the programs that it removes.
  std::string_view removed;
  /// Has a program stop at its first failure.
  std::string_view stop_flag;
  /// It runs them one after another, so one may read what another has left.
  bool keeps_order = false;
  /// For a program that is one check, which only the command's output names: has its line report that check.
  void (*name_check)(TestProgram&, std::string_view output) = [](TestProgram&, std::string_view) {};
  /// Whether its output shows tests that it ran past the recorder.
  bool (*ran_others)(std::span<const TestProgram>, std::string_view output) = [](auto, auto) {
    return false;
  };
};

class ProgramRecorder {
 public:
  /// Nothing unless the line is one call of such a command. `folder` is new, and all runs can reach it.
  static std::optional<ProgramRecorder> of(std::string_view line, const fs::path& folder);

  /// Runs the tests as the command does.
  [[nodiscard]] const std::string& line() const { return line_; }
  [[nodiscard]] const ProgramLauncher& launcher() const { return *launcher_; }

  /// After that line has printed `output`: in the order of their starts. None if any was not recorded.
  [[nodiscard]] std::vector<TestProgram> programs(std::string_view output) const;

 private:
  ProgramRecorder(const ProgramLauncher& launcher, fs::path folder, std::string line)
      : launcher_(&launcher), folder_(std::move(folder)), line_(std::move(line)) {}

  const ProgramLauncher* launcher_;
  fs::path folder_;
  std::string line_;
};

}  // namespace reproof
