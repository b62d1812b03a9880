#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/process.hpp"

namespace reproof::smoke {

/// Runs a shell line if this process ends before the janitor is destroyed: in a crash, or by any signal. It
/// is a shell in a session of its own, waiting for the end of a pipe that only this process holds.
class Janitor {
 public:
  explicit Janitor(const std::string& line);

 private:
  Pipe lifeline_;
  Process shell_;
};

/// A new private folder under TMPDIR that is removed however this process ends.
class Scratch {
 public:
  explicit Scratch(std::string_view prefix = "smoke");
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Janitor janitor_;
};

}  // namespace reproof::smoke
