#include "runner/workspace/job_log.hpp"

namespace reproof {

JobEnding run_logged(CellLog& log, Supervisor& supervisor, const Job& job, const StopTime& deadline,
                     const OutputSink& also, const std::function<bool()>& has_failed) {
  log.append("$ " + job.line + "\n");
  const auto sink = [&](std::string_view output) {
    log.append(output);
    if (also) also(output);
  };
  const JobEnding ending = supervisor.run(job, sink, deadline, has_failed);
  log.append("[" + ending.describe() + "]\n");
  return ending;
}

std::string save_log(const CellLog& log, const Project& project, const std::string& name) {
  const fs::path file = project.results_dir() / "logs" / (name + ".log");
  make_ignored_dir(project.results_dir());
  // ext4 flushes a file that is truncated and rewritten, which costs more than a trivial cell.
  std::error_code absent;
  fs::remove(file, absent);
  write_file(file, log.text());
  return file.lexically_relative(project.root);
}

}  // namespace reproof
