#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "smoke/janitor.hpp"
#include "smoke/wait.hpp"
#include "support/process.hpp"

namespace reproof::smoke {

/// A program in the same folder as the running one.
std::filesystem::path sibling_program(std::string_view name);

/// A supervised process, with its standard output and error captured as one stream. Its process group is
/// killed when the Child is destroyed, or when the smoke dies.
class Child {
 public:
  explicit Child(const Command& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  [[nodiscard]] pid_t pid() const { return process_.pid(); }
  [[nodiscard]] bool running();

  /// All that it has written up to this call. Throws past 16 MiB, where "it never printed X" cannot be known.
  [[nodiscard]] std::string output();
  /// The finished lines that hold `text`.
  [[nodiscard]] std::vector<std::string> lines_with(std::string_view text);

  /// The first line that holds `text`. Nothing after `limit`, or as soon as the child has ended without it.
  [[nodiscard]] std::optional<std::string> wait_for_line(std::string_view text, Duration limit = patience);
  /// The same as a readiness wait: it throws, with the child's state and last output.
  std::string await_ready(std::string_view text, Duration limit = patience);

  void signal(int number) const { process_.signal(number); }
  /// Nothing if it is still running after `limit`.
  std::optional<ExitStatus> wait_for_exit(Duration limit = patience) { return process_.wait_for(limit); }
  /// SIGTERM, then SIGKILL after `grace`.
  ExitStatus stop(Duration grace = patience);

  /// Its state and last output, for the details of a check.
  [[nodiscard]] std::string describe();

 private:
  class Capture;

  std::string name_;
  std::unique_ptr<Capture> capture_;
  Process process_;
  CleanupOnDeath cleanup_;
};

}  // namespace reproof::smoke
