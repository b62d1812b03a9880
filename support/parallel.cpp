#include "support/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// From "QUOTA PERIOD", where a quota of "max" or -1 means none.
unsigned apply_quota(unsigned cores, const std::string& text) {
  char* rest = nullptr;
  const double quota = std::strtod(text.c_str(), &rest);
  const double period = std::strtod(rest, nullptr);
  return quota > 0 && period > 0 ? std::min(cores, static_cast<unsigned>(std::ceil(quota / period))) : cores;
}

std::string read_or_empty(const fs::path& file) { return try_read_file(file).value_or(""); }

}  // namespace

void run_in_parallel(std::size_t count, unsigned jobs,
                     const std::function<void(unsigned, std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::once_flag first_failure;
  std::exception_ptr failure;
  const auto serve = [&](unsigned worker) {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(worker, index);
    } catch (...) {
      next = count;
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> others;
    for (unsigned worker = 1; worker < std::min<std::size_t>(jobs, count); ++worker)
      others.emplace_back(serve, worker);
    serve(0);
  }
  if (failure) std::rethrow_exception(failure);
}

unsigned usable_cores() {
  cpu_set_t allowed;
  unsigned cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? static_cast<unsigned>(CPU_COUNT(&allowed))
                       : std::thread::hardware_concurrency();
  const fs::path groups = "/sys/fs/cgroup";
  cores = apply_quota(cores, read_or_empty(groups / "cpu/cpu.cfs_quota_us") +
                                 read_or_empty(groups / "cpu/cpu.cfs_period_us"));
  const std::string memberships = read_or_empty("/proc/self/cgroup");
  for (const std::string_view line : split_lines(memberships)) {
    if (!line.starts_with("0::/")) continue;
    for (fs::path group = line.substr(3);; group = group.parent_path()) {
      cores = apply_quota(cores, read_or_empty(groups / group.relative_path() / "cpu.max"));
      if (!group.has_relative_path()) break;
    }
  }
  return std::max(cores, 1U);
}

}  // namespace reproof
