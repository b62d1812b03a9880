#include "runner/supervisor/job.hpp"

namespace reproof {

namespace {

ResourceUse read_resources(FieldReader& fields) {
  return {static_cast<std::uint64_t>(fields.number()), static_cast<std::uint64_t>(fields.number())};
}

}  // namespace

void write_job(FieldWriter& fields, const Job& job) {
  fields.text(job.line).text(job.directory.string()).number(job.timeout.count());
  fields.count(job.limits.memory).count(job.limits.written);
  fields.number(job.cpu_limit.count()).text(job.loop_alarm.string()).text(job.stop_notice);
  fields.text(job.busy_notice).number(job.is_measured ? 1 : 0).count(job.environment.size());
  for (const auto& [name, value] : job.environment) fields.text(name).text(value);
}

Job read_job(FieldReader& fields) {
  Job job{.line = fields.text(),
          .directory = fields.text(),
          .timeout = Milliseconds(fields.number()),
          .limits = read_resources(fields),
          .cpu_limit = Milliseconds(fields.number()),
          .loop_alarm = fields.text(),
          .stop_notice = fields.text(),
          .busy_notice = fields.text(),
          .is_measured = fields.number() != 0};
  for (auto left = fields.number(); left > 0; --left) {
    const std::string name = fields.text();
    job.environment[name] = fields.text();
  }
  return job;
}

void write_job_result(FieldWriter& fields, const JobEnding& ending) {
  write_ending(fields, ending);
  fields.count(ending.used.memory).count(ending.used.written).text(ending.full_disk);
  fields.number(ending.is_endless ? 1 : 0);
}

JobEnding read_job_result(FieldReader& fields) {
  JobEnding ending = read_ending(fields);
  ending.used = read_resources(fields);
  ending.full_disk = fields.text();
  ending.is_endless = fields.number() != 0;
  return ending;
}

}  // namespace reproof
