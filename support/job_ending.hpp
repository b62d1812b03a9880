#pragma once

#include <chrono>
#include <string>

#include "support/field_codec.hpp"
#include "support/process.hpp"

namespace reproof {

using Milliseconds = std::chrono::milliseconds;

/// In bytes, of all of a job's processes together.
struct ResourceUse {
  std::uint64_t memory = 0;
  std::uint64_t written = 0;
};

/// How a supervised shell line ended.
struct JobEnding {
  enum class Kind {
    Exited,
    TimedOut,
    OutOfMemory,
    /// By the run's deadline or a stop signal.
    Cancelled,
    /// Its output had already shown a failed check.
    StoppedAtFailure,
    WroteTooMuch,
    /// It failed, and a disk that it writes to was full.
    OutOfSpace,
  };
  Kind kind = Kind::Exited;
  /// Meaningful when `Exited`.
  ExitStatus status;
  Milliseconds duration{0};
  /// Of all its processes, if it `Exited`.
  Milliseconds cpu{0};
  /// It timed out by its CPU limit or its loop alarm, and not by the clock.
  bool spun = false;

  // `write_ending` leaves these out.
  ResourceUse used;
  /// A folder on the disk that was full.
  std::string full_disk;
  /// It was shown that it can never end: it is in a loop if it `spun`, and else in a deadlock.
  bool is_endless = false;

  [[nodiscard]] bool success() const { return kind == Kind::Exited && status.success(); }
  /// "exit 1", "timed out after 700 ms".
  [[nodiscard]] std::string describe() const;
};

void write_ending(FieldWriter& fields, const JobEnding& ending);
JobEnding read_ending(FieldReader& fields);

}  // namespace reproof
