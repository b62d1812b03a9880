#include "runner/schedule/tasks.hpp"

namespace reproof {

std::vector<Task> with_load_controls(std::size_t suite, const std::vector<std::size_t>& cells,
                                     unsigned jobs) {
  std::vector<Task> tasks;
  tasks.reserve(cells.size());
  for (const std::size_t cell : cells) tasks.push_back({suite, cell});
  if (jobs < 2 || cells.empty()) return tasks;
  // With more than two jobs, the opening pair already runs beside the first cell's build.
  if (cells.size() == 1 || jobs == 2) tasks.insert(tasks.begin() + 1, {suite});
  if (cells.size() > 1) tasks.insert(tasks.begin(), 2, {suite});
  return tasks;
}

}  // namespace reproof
