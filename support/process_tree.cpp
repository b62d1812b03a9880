#include "support/process_tree.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>

#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// The entries of `folder` that are numbers. A process may vanish at any point of the listing.
std::vector<pid_t> ids_in(const fs::path& folder) {
  std::vector<pid_t> ids;
  std::error_code gone;
  for (fs::directory_iterator entry(folder, gone), end; !gone && entry != end; entry.increment(gone)) {
    if (const long id = std::strtol(entry->path().filename().c_str(), nullptr, 10); id > 0) {
      ids.push_back(static_cast<pid_t>(id));
    }
  }
  return ids;
}

/// The number after `label` in a file of /proc, or 0.
std::uint64_t field(const std::string& text, std::string_view label) {
  const size_t at = text.find(label);
  return at == std::string::npos ? 0 : std::strtoull(text.c_str() + at + label.size(), nullptr, 10);
}

}  // namespace

std::string proc_file(pid_t pid, const std::string& name) {
  return try_read_file("/proc/" + std::to_string(pid) + "/" + name).value_or("");
}

std::vector<pid_t> children_of(pid_t parent) {
  static const bool kernel_lists_children = ::access("/proc/thread-self/children", R_OK) == 0;
  if (!kernel_lists_children) {
    auto all = ids_in("/proc");
    std::erase_if(all, [&](pid_t pid) {
      return static_cast<pid_t>(field(proc_file(pid, "status"), "\nPPid:")) != parent;
    });
    return all;
  }
  std::vector<pid_t> children;
  for (const pid_t thread : ids_in("/proc/" + std::to_string(parent) + "/task")) {
    const std::string list = proc_file(parent, "task/" + std::to_string(thread) + "/children");
    for (const std::string_view word : split(trim(list), ' ')) {
      if (!word.empty()) children.push_back(std::stoi(std::string(word)));
    }
  }
  return children;
}

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::vector<pid_t> found = children_of(ancestor);
  for (size_t i = 0; i < found.size(); ++i) {
    const auto children = children_of(found[i]);
    found.insert(found.end(), children.begin(), children.end());
  }
  return found;
}

std::vector<pid_t> processes_with_environment(std::string_view text) {
  auto all = ids_in("/proc");
  std::erase_if(all,
                [&](pid_t pid) { return pid == ::getpid() || !contains(proc_file(pid, "environ"), text); });
  return all;
}

std::uint64_t resident_memory(const std::vector<pid_t>& processes) {
  std::uint64_t kib = 0;
  for (const pid_t pid : processes) kib += field(proc_file(pid, "status"), "\nVmRSS:");
  return kib << 10;
}

std::uint64_t proportional_memory(const std::vector<pid_t>& processes) {
  std::uint64_t total = 0;
  for (const pid_t pid : processes) {
    const std::uint64_t share = field(proc_file(pid, "smaps_rollup"), "\nPss:") << 10;
    total += share > 0 ? share : resident_memory({pid});
  }
  return total;
}

std::uint64_t bytes_written(const std::vector<pid_t>& processes) {
  std::uint64_t total = 0;
  for (const pid_t pid : processes) total += field(proc_file(pid, "io"), "\nwchar:");
  return total;
}

std::chrono::milliseconds cpu_time(const std::vector<pid_t>& processes) {
  // Counted from the state, which follows the name: utime, stime, cutime and cstime.
  constexpr size_t first_time = 11;
  constexpr size_t times = 4;
  long long ticks = 0;
  for (const pid_t pid : processes) {
    const std::string stat = proc_file(pid, "stat");
    const auto fields = split(trim(std::string_view(stat).substr(stat.rfind(')') + 1)), ' ');
    if (fields.size() <= first_time + times) continue;
    for (size_t i = first_time; i < first_time + times; ++i)
      ticks += std::strtoll(std::string(fields[i]).c_str(), nullptr, 10);
  }
  return std::chrono::milliseconds(ticks * 1000 / ::sysconf(_SC_CLK_TCK));
}

void end_all_descendants() {
  // Only direct children are signalled: until reaped here, their pids cannot pass to a stranger. Their own
  // children then become ours.
  while (::waitpid(-1, nullptr, WNOHANG | __WALL) >= 0 || errno != ECHILD) {
    std::vector<pid_t> killed;
    const auto children = children_of(::getpid());
    for (const pid_t child : children) {
      if (::kill(child, SIGKILL) == 0) killed.push_back(child);
    }
    if (killed.empty() && !children.empty()) return;  // They changed user, and are beyond our reach.
    for (const pid_t child : killed) ::waitpid(child, nullptr, __WALL);
  }
}

}  // namespace reproof
