#pragma once
// Every machine works out the same shards by itself, so all of this is pure and in whole numbers.

#include <vector>

#include "runner/plan/plan.hpp"

namespace reproof {

/// The shard of each cell, from 0 to `count` - 1. A cell stays with all that could be its controls. A cell
/// with no timing weighs as the mean of the others.
std::vector<std::size_t> assign_shards(const std::vector<Cell>& cells, std::size_t count,
                                       const Timings& timings);

/// The shards that get a cell, in order. `whole` was made with no shard.
std::vector<std::size_t> nonempty_shards(const Plan& whole, std::size_t count, const Timings& timings);

/// Drops the cells of other shards, and describes the one that is left, but for its `work` and `settings`.
ShardRecord keep_shard(std::vector<Cell>& cells, const Shard& shard, const Timings& timings);

/// Of the cells that got a verdict in that run.
Timings timings_of(const Report& report);

}  // namespace reproof
