#include "runner/workspace/stamps.hpp"

#include <algorithm>
#include <thread>

namespace reproof {

using namespace std::chrono_literals;

void Stamps::saw(const std::string& file, std::string_view bytes, FileTime mtime) {
  Version& latest = latest_by_size_[{file, bytes.size()}];
  if (mtime >= latest.mtime) latest = {std::hash<std::string_view>()(bytes), mtime};
}

FileTime Stamps::next(const std::string& file, std::string_view bytes, FileTime now) {
  Version& latest = latest_by_size_[{file, bytes.size()}];
  const std::size_t digest = std::hash<std::string_view>()(bytes);
  const FileTime next_second = std::chrono::floor<std::chrono::seconds>(latest.mtime) + 1s;
  const FileTime after_outputs = newest_output_ + 1us;
  latest = {digest, std::max({now, after_outputs, digest == latest.digest ? latest.mtime : next_second})};
  return latest.mtime;
}

void wait_for_stamp(FileTime stamp) {
  // The kernel dates new files by a clock that lags by up to one tick.
  constexpr auto tick = 10ms;
  const WallClock::duration ahead = stamp - WallClock::now();
  if (ahead > 0s) std::this_thread::sleep_for(std::min<WallClock::duration>(ahead, 1s) + tick);
}

}  // namespace reproof
