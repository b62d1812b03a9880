#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "support/field_codec.hpp"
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
  /// 0: no limit.
  Milliseconds cpu_limit{0};
  /// A file whose first byte the job sets when it finds itself in an endless loop. Empty: none.
  std::filesystem::path loop_alarm;
  /// Goes into the job's output just before the job is stopped, so that a reader can tell what the job said
  /// by itself from what the stop made it say.
  std::string stop_notice;
};

struct JobEnding {
  enum class Kind {
    Exited,
    TimedOut,
    OutOfMemory,
    /// By the run's deadline or a stop signal.
    Cancelled,
    /// Its output had already shown a failed check.
    StoppedAtFailure,
  };
  Kind kind = Kind::Exited;
  /// Meaningful when `Exited`.
  ExitStatus status;
  Milliseconds duration{0};
  /// Of all its processes, if it `Exited`.
  Milliseconds cpu{0};
  /// It timed out by its CPU limit or its loop alarm, and not by the clock.
  bool spun = false;

  [[nodiscard]] bool success() const { return kind == Kind::Exited && status.success(); }
  /// "exit 1", "timed out after 700 ms".
  [[nodiscard]] std::string describe() const;
};

void write_job(FieldWriter& fields, const Job& job);
Job read_job(FieldReader& fields);
void write_ending(FieldWriter& fields, const JobEnding& ending);
JobEnding read_ending(FieldReader& fields);

}  // namespace reproof
