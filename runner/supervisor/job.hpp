#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "support/environment.hpp"
#include "support/job_ending.hpp"

namespace reproof {

/// A shell line, with the limits on its whole process tree.
struct Job {
  std::string line;
  std::filesystem::path directory;
  Environment environment;
  Milliseconds timeout{0};
  /// 0: no limit.
  ResourceUse limits;
  /// 0: no limit.
  Milliseconds cpu_limit{0};
  /// A file whose first byte the job sets when it finds itself in an endless loop. Empty: none.
  std::filesystem::path loop_alarm;
  /// Goes into the job's output just before the job is stopped, so that a reader can tell what the job said
  /// by itself from what the stop made it say.
  std::string stop_notice;
  /// If set, a job that meets its CPU limit or its loop alarm and is not proved endless is not stopped. It
  /// goes on until its timeout, and this goes into its output.
  std::string busy_notice;
  /// Its ending tells the peak of its processes' memory together.
  bool is_measured = false;
};

void write_job(FieldWriter& fields, const Job& job);
Job read_job(FieldReader& fields);

/// An ending with the details that saved results leave out.
void write_job_result(FieldWriter& fields, const JobEnding& ending);
JobEnding read_job_result(FieldReader& fields);

}  // namespace reproof
