#pragma once

#include <cstddef>
#include <functional>

namespace reproof {

/// Calls `work(worker, index)` for each index in order, on up to `jobs` threads. After an exception no more
/// work starts, and the first one is rethrown.
void run_in_parallel(std::size_t count, unsigned jobs,
                     const std::function<void(unsigned, std::size_t)>& work);

/// The cores that this process may use, by its affinity and its control group's quota.
unsigned usable_cores();

}  // namespace reproof
