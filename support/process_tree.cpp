#include "support/process_tree.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <string>

#include "support/files.hpp"
#include "support/number.hpp"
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

std::string_view status_field(std::string_view status, std::string_view label) {
  const std::size_t at = status.find(label);
  if (at == status.npos) return "";
  status.remove_prefix(at + label.size());
  return trim(status.substr(0, status.find('\n')));
}

bool handles_no_timer(std::string_view status) {
  std::uint64_t handled = whole_number(status_field(status, "\nSigCgt:"), 16).value_or(~0ULL);
  // With these two, the C library's threads call each other.
  constexpr int cancel_thread = 32;
  constexpr int set_ids = 33;
  // The others come only from a fault or another process.
  for (const int signal : {cancel_thread, set_ids, SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS,
                           SIGFPE, SIGSEGV, SIGPIPE, SIGTERM, SIGCHLD, SIGWINCH})
    handled &= ~(1ULL << (signal - 1));
  return handled == 0;
}

std::vector<Mapping> mappings_of(pid_t pid) {
  std::vector<Mapping> mappings;
  const std::string text = proc_file(pid, "maps");
  for (const std::string_view line : split_lines(text)) {
    // "55d0c0a01000-55d0c0a22000 rw-p 00000000 00:00 0    [heap]"
    const std::size_t dash = line.find('-');
    const std::size_t blank = line.find(' ');
    if (blank == line.npos) continue;
    const std::string_view rights = line.substr(blank + 1, 4);
    mappings.push_back({.begin = whole_number(line.substr(0, dash), 16).value_or(0),
                        .end = whole_number(line.substr(dash + 1, blank - dash - 1), 16).value_or(0),
                        .is_writable = rights.starts_with("rw"),
                        .is_shared = rights.ends_with('s'),
                        .is_clock_code = line.ends_with("[vdso]")});
  }
  return mappings;
}

std::vector<pid_t> threads_of(pid_t pid) { return ids_in("/proc/" + std::to_string(pid) + "/task"); }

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
  for (const pid_t thread : threads_of(parent)) {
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
