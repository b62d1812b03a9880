#pragma once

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

}  // namespace reproof
