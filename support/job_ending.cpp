#include "support/job_ending.hpp"

namespace reproof {

std::string JobEnding::describe() const {
  switch (kind) {
    case Kind::Exited:
      return status.describe();
    case Kind::TimedOut:
      return "timed out after " + std::to_string(duration.count()) + " ms";
    case Kind::OutOfMemory:
      return "went over its memory limit";
    case Kind::StoppedAtFailure:
      return "stopped at its first failed check";
    case Kind::WroteTooMuch:
      return "went over its limit on written bytes";
    case Kind::OutOfSpace:
      return "ran out of space" + (full_disk.empty() ? "" : " on the disk of " + full_disk);
    case Kind::Cancelled:
      break;
  }
  return "stopped early";
}

void write_ending(FieldWriter& fields, const JobEnding& ending) {
  fields.number(static_cast<int>(ending.kind)).number(ending.status.code).number(ending.status.signal);
  fields.number(ending.duration.count()).number(ending.cpu.count()).number(ending.spun ? 1 : 0);
}

JobEnding read_ending(FieldReader& fields) {
  return {.kind = static_cast<JobEnding::Kind>(fields.number()),
          .status = {.code = static_cast<int>(fields.number()), .signal = static_cast<int>(fields.number())},
          .duration = Milliseconds(fields.number()),
          .cpu = Milliseconds(fields.number()),
          .spun = fields.number() != 0};
}

}  // namespace reproof
