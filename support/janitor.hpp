#pragma once

#include <filesystem>
#include <string>

#include "support/process.hpp"

namespace reproof {

/// Runs a shell line if this process ends before this object does: in a crash, or by any signal. It
/// is a shell in a session of its own, waiting for the end of a pipe that only this process holds.
class CleanupOnDeath {
 public:
  explicit CleanupOnDeath(const std::string& line);

 private:
  Pipe lifeline_;
  Process shell_;
};

/// A shell line that removes a folder, even while a process that is being killed still adds files to it.
std::string removal_line(const std::filesystem::path& folder);

}  // namespace reproof
