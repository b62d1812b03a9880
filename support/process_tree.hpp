#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace reproof {

/// A file of the process in /proc. Empty if it is gone.
std::string proc_file(pid_t pid, const std::string& name);

/// The rest of the line in a `status` file that holds `label`.
std::string_view status_field(std::string_view status, std::string_view label);

/// By its `status` file. A timer's handler could end a loop or a wait.
bool handles_no_timer(std::string_view status);

struct Mapping {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  bool is_writable = false;
  bool is_shared = false;
  /// The kernel's code that reads the clock without a system call.
  bool is_clock_code = false;
};

std::vector<Mapping> mappings_of(pid_t pid);

std::vector<pid_t> threads_of(pid_t pid);

/// The direct children of `parent`, zombies included.
std::vector<pid_t> children_of(pid_t parent);

/// Everything below `ancestor`, parents before their children.
std::vector<pid_t> descendants_of(pid_t ancestor);

/// The live processes, other than this one, whose initial environment holds `text`.
std::vector<pid_t> processes_with_environment(std::string_view text);

/// In bytes. A page that the processes share counts for each.
std::uint64_t resident_memory(const std::vector<pid_t>& processes);
/// A page that they share counts once. It is slower.
std::uint64_t proportional_memory(const std::vector<pid_t>& processes);

/// What the processes, and the children that they have waited for, wrote to files, pipes and sockets.
std::uint64_t bytes_written(const std::vector<pid_t>& processes);

/// The CPU time of the processes, and of the children that they have waited for.
std::chrono::milliseconds cpu_time(const std::vector<pid_t>& processes);

/// Kills and reaps all descendants of this process, which must be a subreaper or pid 1.
void end_all_descendants();

}  // namespace reproof
