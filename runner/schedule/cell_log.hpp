#pragma once

#include <string>
#include <string_view>

#include "runner/supervisor/supervisor.hpp"
#include "project/project.hpp"

namespace reproof {

/// The start and the end of what a cell's commands printed. It is kept in memory, where a suite that cleans
/// the tree cannot remove it.
class CellLog {
 public:
  static constexpr std::size_t kept_at_each_end = 256 << 10;

  void append(std::string_view output);

  /// Runs a job, and logs its line, its output and its ending. `also` gets all of the output.
  JobEnding run(Supervisor& supervisor, const Job& job, const StopTime& deadline, const OutputSink& also = {},
             const std::function<bool()>& has_failed = {});

  [[nodiscard]] std::string text() const;

  /// Writes `.reproof/logs/NAME.log` and returns that path.
  [[nodiscard]] std::string save(const Project& project, const std::string& name) const;

 private:
  std::string head_;
  std::string tail_;
  std::size_t dropped_ = 0;
};

}  // namespace reproof
