#include "runner/supervisor/job.hpp"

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
    case Kind::Cancelled:
      break;
  }
  return "stopped early";
}

void write_job(FieldWriter& fields, const Job& job) {
  fields.text(job.line).text(job.directory.string()).number(job.timeout.count()).count(job.memory_mb);
  fields.number(job.cpu_limit.count()).text(job.loop_alarm.string()).text(job.stop_notice);
  fields.count(job.environment.size());
  for (const auto& [name, value] : job.environment) fields.text(name).text(value);
}

Job read_job(FieldReader& fields) {
  Job job{.line = fields.text(),
          .directory = fields.text(),
          .timeout = Milliseconds(fields.number()),
          .memory_mb = static_cast<std::uint64_t>(fields.number()),
          .cpu_limit = Milliseconds(fields.number()),
          .loop_alarm = fields.text(),
          .stop_notice = fields.text()};
  for (auto left = fields.number(); left > 0; --left) {
    const std::string name = fields.text();
    job.environment[name] = fields.text();
  }
  return job;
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
