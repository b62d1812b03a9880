#include "runner/schedule/load_log.hpp"

#include <algorithm>

namespace reproof {

LoadLog::LoadLog(const std::vector<Task>& tasks) : tasks_(tasks), entries_(tasks.size()) {
  for (const Task& task : tasks) {
    unmutated_left_.resize(std::max(unmutated_left_.size(), task.suite + 1));
    if (!task.cell) ++unmutated_left_[task.suite];
  }
  open_.resize(unmutated_left_.size());
}

void LoadLog::begin(std::size_t task) {
  const std::scoped_lock lock(mutex_);
  entries_[task].start = ++clock_;
  running_.push_back(task);
}

std::vector<std::size_t> LoadLog::end(std::size_t task, bool hit_a_limit) {
  const std::scoped_lock lock(mutex_);
  entries_[task].end = ++clock_;
  if (hit_a_limit) {
    for (const std::size_t other : running_) entries_[other].met_a_limit = true;
    for (const auto& ended : open_) {
      for (const std::size_t other : ended)
        entries_[other].met_a_limit =
            entries_[other].met_a_limit || entries_[other].end > entries_[task].start;
    }
  }
  std::erase(running_, task);
  if (tasks_[task].cell) {
    open_[tasks_[task].suite].push_back(task);
  } else {
    --unmutated_left_[tasks_[task].suite];
  }

  const std::size_t horizon = running_.empty() ? clock_ + 1 : entries_[running_.front()].start;
  std::vector<std::size_t> known;
  for (std::size_t suite = 0; suite < open_.size(); ++suite) {
    if (unmutated_left_[suite] > 0) continue;
    const auto rest =
        std::ranges::find_if(open_[suite], [&](std::size_t other) { return entries_[other].end > horizon; });
    known.insert(known.end(), open_[suite].begin(), rest);
    open_[suite].erase(open_[suite].begin(), rest);
  }
  return known;
}

bool LoadLog::ran_beside_a_limit(std::size_t task) const {
  const std::scoped_lock lock(mutex_);
  return entries_[task].met_a_limit;
}

}  // namespace reproof
