#pragma once

#include <sys/resource.h>

#include <chrono>
#include <optional>
#include <vector>

#include "runner/supervisor/job.hpp"

namespace reproof {

/// The bytes that an ordinary user can still write on the disk of `folder`. 0 if it has no inode left.
std::uint64_t free_space(const std::filesystem::path& folder);
/// Below this, a disk counts as full.
inline constexpr std::uint64_t least_free_space = 64 << 10;

/// Follows the memory, the writing and the free space of one job, whose processes are this one's descendants.
class ResourceWatch {
 public:
  static constexpr Milliseconds interval{20};

  ResourceWatch(const Job& job, std::vector<std::filesystem::path> disks);

  [[nodiscard]] bool is_needed() const { return watches_processes_ || !disks_.empty(); }

  // Each returns the limit that the job is over.
  /// It looks at most once in `interval`.
  std::optional<JobEnding::Kind> sample();
  /// The peak of a process that has ended catches a spike between two samples.
  std::optional<JobEnding::Kind> note_ended(const rusage& usage);

  /// Adds what the job used. A failure beside a full disk becomes `OutOfSpace`. A disk that the job may have
  /// filled and cleared between two samples is only named.
  void complete(JobEnding& ending);

 private:
  struct Disk {
    std::filesystem::path folder;
    std::uint64_t free_at_start = 0;
    bool was_full = false;
  };

  void look_at_disks();
  [[nodiscard]] std::uint64_t written_so_far(const std::vector<pid_t>& processes) const;

  ResourceUse limits_;
  bool watches_processes_;
  std::vector<Disk> disks_;
  std::uint64_t written_before_;
  ResourceUse used_;
  std::chrono::steady_clock::time_point sampled_ = std::chrono::steady_clock::now();
};

}  // namespace reproof
