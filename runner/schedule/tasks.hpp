#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace reproof {

/// A cell's trials, or with no cell one unmutated trial of the suite.
struct Task {
  std::size_t suite = 0;
  std::optional<std::size_t> cell;
  bool operator==(const Task&) const = default;
};

/// Mixes unmutated trials in among a suite's cells, so that they meet the load that the cells do: two at
/// once, which collide over anything shared, and one beside a compiler.
std::vector<Task> with_load_controls(std::size_t suite, const std::vector<std::size_t>& cells, unsigned jobs);

/// Calls `work(worker, index)` for each index in order, on up to `jobs` threads. After an exception no more
/// work starts, and the first one is rethrown.
void run_in_parallel(std::size_t count, unsigned jobs,
                     const std::function<void(unsigned, std::size_t)>& work);

/// The cores that this process may use, by its affinity and its control group's quota.
unsigned usable_cores();

}  // namespace reproof
