#include "runner/workspace/stamps.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "project/tree_walk.hpp"

namespace reproof {

using namespace std::chrono_literals;

namespace {

/// Its mtime is the record.
fs::path stamp_record(const Project& project) { return project.results_dir() / "latest-stamp"; }

}  // namespace

void Stamps::save(const Project& project) const {
  FileTime latest;
  for (const auto& entry : latest_by_size_) latest = std::max(latest, entry.second.mtime);
  if (latest < WallClock::now() - 1s) return;
  make_ignored_dir(project.results_dir());
  write_file(stamp_record(project), "");
  set_mtime(stamp_record(project), latest);
}

void Stamps::follow_last_run(const Project& project, const std::string& file, std::size_t size) {
  if (!fs::exists(stamp_record(project))) return;
  Version& latest = latest_by_size_[{file, size}];
  if (const FileTime used = mtime_of(stamp_record(project)); used >= latest.mtime) latest = {.mtime = used};
}

void Stamps::saw(const std::string& file, std::string_view bytes, FileTime mtime) {
  Version& latest = latest_by_size_[{file, bytes.size()}];
  if (mtime >= latest.mtime) latest = {std::hash<std::string_view>()(bytes), mtime};
}

FileTime Stamps::next(const std::string& file, std::string_view bytes, FileTime now) {
  Version& latest = latest_by_size_[{file, bytes.size()}];
  const std::size_t digest = std::hash<std::string_view>()(bytes);
  const FileTime next_second = std::chrono::floor<std::chrono::seconds>(latest.mtime) + 1s;
  latest = {digest, std::max(now, digest == latest.digest ? latest.mtime : next_second)};
  return latest.mtime;
}

std::vector<std::pair<fs::path, FileTime>> present_dates(const std::vector<fs::path>& folders,
                                                         const std::set<fs::path>& targets,
                                                         const FileVisitor& also) {
  std::vector<std::pair<fs::path, FileTime>> files;
  for (const fs::path& folder : folders) {
    walk_tree(folder, [&](const fs::path& path, const struct stat& status) {
      if (also) also(path, status);
      const FileTime mtime = to_file_time(status.st_mtim);
      if (S_ISREG(status.st_mode) && mtime > WallClock::now() && !targets.contains(path))
        files.emplace_back(path, mtime);
    });
  }
  std::ranges::sort(files, {}, [](const auto& file) { return file.second; });
  FileTime date = file_clock_now() - files.size() * 1us;
  for (auto& file : files) file.second = std::exchange(date, date + 1us);
  return files;
}

void wait_for_stamp(FileTime stamp) {
  // The kernel dates new files by a clock that lags by up to one tick.
  constexpr auto tick = 10ms;
  const WallClock::duration ahead = stamp - WallClock::now();
  if (ahead > 0s) std::this_thread::sleep_for(std::min<WallClock::duration>(ahead, 1s) + tick);
}

}  // namespace reproof
