#pragma once
// Proves that waiting processes can never go on, so that they need not be given the rest of their time.

#include <sys/types.h>

#include <vector>

namespace reproof {

/// Whether each thread waits, with no time limit, for a child or for a lock in its process's own memory.
/// `processes` must hold all their descendants. False where the kernel does not tell.
bool are_deadlocked(const std::vector<pid_t>& processes);

}  // namespace reproof
