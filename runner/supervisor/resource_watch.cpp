#include "runner/supervisor/resource_watch.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "support/process_tree.hpp"

namespace reproof {

std::uint64_t free_space(const std::filesystem::path& folder) {
  struct statvfs disk{};
  if (::statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0 || (disk.f_flag & ST_RDONLY) != 0)
    return std::numeric_limits<std::uint64_t>::max();
  if (disk.f_files > 0 && disk.f_favail == 0) return 0;
  return (::geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize;
}

ResourceWatch::ResourceWatch(const Job& job, std::vector<std::filesystem::path> disks)
    : limits_(job.limits),
      watches_processes_(job.is_measured || limits_.memory > 0 || limits_.written > 0),
      written_before_(bytes_written({::getpid()})) {
  for (std::filesystem::path& folder : disks) {
    const std::uint64_t space = free_space(folder);
    disks_.push_back({std::move(folder), space});
  }
}

/// The kernel adds a child's count to that of the process that waits for it.
std::uint64_t ResourceWatch::written_so_far(const std::vector<pid_t>& processes) const {
  return bytes_written({::getpid()}) + bytes_written(processes) - written_before_;
}

void ResourceWatch::look_at_disks() {
  for (Disk& disk : disks_) disk.was_full = disk.was_full || free_space(disk.folder) < least_free_space;
}

std::optional<JobEnding::Kind> ResourceWatch::sample() {
  const auto now = std::chrono::steady_clock::now();
  if (now - sampled_ < interval) return std::nullopt;
  sampled_ = now;
  look_at_disks();
  if (!watches_processes_) return std::nullopt;
  const std::vector<pid_t> processes = descendants_of(::getpid());
  const std::uint64_t resident = resident_memory(processes);
  used_.memory = std::max(used_.memory, resident);
  // The proportional size is exact but walks the page tables, so it only confirms.
  if (limits_.memory > 0 && resident > limits_.memory && proportional_memory(processes) > limits_.memory)
    return JobEnding::Kind::OutOfMemory;
  if (limits_.written > 0 && written_so_far(processes) > limits_.written)
    return JobEnding::Kind::WroteTooMuch;
  return std::nullopt;
}

std::optional<JobEnding::Kind> ResourceWatch::note_ended(const rusage& usage) {
  const std::uint64_t peak = static_cast<std::uint64_t>(usage.ru_maxrss) << 10;
  used_.memory = std::max(used_.memory, peak);
  return limits_.memory > 0 && peak > limits_.memory ? std::optional(JobEnding::Kind::OutOfMemory)
                                                     : std::nullopt;
}

void ResourceWatch::complete(JobEnding& ending) {
  used_.written = written_so_far({});
  ending.used = used_;
  if (ending.success()) return;
  look_at_disks();
  for (const Disk& disk : disks_) {
    if (!disk.was_full && used_.written + least_free_space < disk.free_at_start) continue;
    ending.full_disk = disk.folder;
    if (!disk.was_full) continue;
    if (ending.kind != JobEnding::Kind::Cancelled) ending.kind = JobEnding::Kind::OutOfSpace;
    return;
  }
}

}  // namespace reproof
