#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

namespace reproof {

/// The direct children of `parent`, zombies included.
std::vector<pid_t> children_of(pid_t parent);

/// Everything below `ancestor`, parents before their children.
std::vector<pid_t> descendants_of(pid_t ancestor);

/// The live processes, other than this one, whose initial environment holds `text`.
std::vector<pid_t> processes_with_environment(std::string_view text);

/// True if the processes together hold more than `limit` bytes of memory. A page that they share counts once.
bool resident_memory_exceeds(const std::vector<pid_t>& processes, std::uint64_t limit);

/// The CPU time of the processes, and of the children that they have waited for.
std::chrono::milliseconds cpu_time(const std::vector<pid_t>& processes);

/// Kills and reaps all descendants of this process, which must be a subreaper or pid 1.
void end_all_descendants();

}  // namespace reproof
