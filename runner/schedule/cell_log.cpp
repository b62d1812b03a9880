#include "runner/schedule/cell_log.hpp"

#include <algorithm>

namespace reproof {

void CellLog::append(std::string_view output) {
  const std::size_t for_head = std::min(output.size(), kept_at_each_end - head_.size());
  head_.append(output.substr(0, for_head));
  tail_.append(output.substr(for_head));
  // Trimming at twice the size moves each byte once.
  if (tail_.size() < 2 * kept_at_each_end) return;
  dropped_ += tail_.size() - kept_at_each_end;
  tail_.erase(0, tail_.size() - kept_at_each_end);
}

JobEnding CellLog::run(Supervisor& supervisor, const Job& job, const StopTime& deadline, const OutputSink& also,
                    const std::function<bool()>& has_failed) {
  append("$ " + job.line + "\n");
  const auto sink = [&](std::string_view output) {
    append(output);
    if (also) also(output);
  };
  const JobEnding ending = supervisor.run(job, sink, deadline, has_failed);
  append("[" + ending.describe() + "]\n");
  return ending;
}

std::string CellLog::text() const {
  const std::size_t excess = tail_.size() - std::min(tail_.size(), kept_at_each_end);
  const std::size_t dropped = dropped_ + excess;
  const std::string gap =
      dropped == 0 ? "" : "\n[" + std::to_string(dropped) + " bytes were graded but not kept]\n";
  return head_ + gap + tail_.substr(excess);
}

std::string CellLog::save(const Project& project, const std::string& name) const {
  const fs::path file = project.results_dir() / "logs" / (name + ".log");
  make_ignored_dir(project.results_dir());
  // ext4 flushes a file that is truncated and rewritten, which costs more than a trivial cell.
  std::error_code absent;
  fs::remove(file, absent);
  write_file(file, text());
  return file.lexically_relative(project.root);
}

}  // namespace reproof
