#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "runner/process/fields.hpp"
#include "support/process.hpp"

namespace reproof {

using Milliseconds = std::chrono::milliseconds;
using Environment = std::map<std::string, std::string>;

/// A shell line, with the limits on its whole process tree.
struct Job {
  std::string line;
  std::filesystem::path directory;
  Environment environment;
  Milliseconds timeout{0};
  /// 0: no limit.
  std::uint64_t memory_mb = 0;
};

struct Ending {
  enum class Kind { Exited, TimedOut, OutOfMemory, Cancelled };
  Kind kind = Kind::Exited;
  /// Meaningful when `Exited`.
  ExitStatus status;
  Milliseconds duration{0};

  [[nodiscard]] bool success() const { return kind == Kind::Exited && status.success(); }
  /// "exit 1", "timed out after 700 ms".
  [[nodiscard]] std::string describe() const;
};

void write_job(FieldWriter& fields, const Job& job);
Job read_job(FieldReader& fields);
void write_ending(FieldWriter& fields, const Ending& ending);
Ending read_ending(FieldReader& fields);

}  // namespace reproof
