#pragma once

#include <mutex>
#include <vector>

#include "runner/schedule/tasks.hpp"

namespace reproof {

/// Follows tasks that run in parallel, and tells as early as it can what load each cell has met. A mutant
/// that hit a limit spun or swelled, which is a load that no unmutated run has met. Thread-safe.
class LoadLog {
 public:
  explicit LoadLog(const std::vector<Task>& tasks);

  void begin(std::size_t task);
  /// Returns the tasks of cells of which all is now known: whatever ran beside them has ended, and so have
  /// their suite's unmutated runs.
  std::vector<std::size_t> end(std::size_t task, bool hit_a_limit);
  [[nodiscard]] bool ran_beside_a_limit(std::size_t task) const;

 private:
  struct Entry {
    /// In ticks of `clock_`.
    std::size_t start = 0;
    std::size_t end = 0;
    bool met_a_limit = false;
  };

  const std::vector<Task>& tasks_;
  mutable std::mutex mutex_;
  std::size_t clock_ = 0;
  std::vector<Entry> entries_;
  /// In order of their start.
  std::vector<std::size_t> running_;
  /// By suite: the cells' tasks that have ended and were not returned yet, in order of their end.
  std::vector<std::vector<std::size_t>> open_;
  std::vector<std::size_t> unmutated_left_;
};

}  // namespace reproof
