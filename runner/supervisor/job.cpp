#include "runner/supervisor/job.hpp"

namespace reproof {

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

}  // namespace reproof
