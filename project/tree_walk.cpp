#include "project/tree_walk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <ctime>
#include <deque>
#include <memory>

namespace reproof {

void walk_tree(const fs::path& folder, const FileVisitor& visit, WalkOptions options) {
  const auto close = [](DIR* listing) { ::closedir(listing); };
  for (std::deque<fs::path> waiting{folder}; !waiting.empty(); waiting.pop_front()) {
    const std::unique_ptr<DIR, decltype(close)> listing(::opendir(waiting.front().c_str()), close);
    if (!listing && errno != ENOENT && options.on_unreadable) options.on_unreadable(waiting.front());
    while (const dirent* entry = listing ? ::readdir(listing.get()) : nullptr) {
      const std::string_view name = entry->d_name;
      struct stat status{};
      if (name == "." || name == ".." || name == ".git" || name == ".reproof" ||
          ::fstatat(::dirfd(listing.get()), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        continue;
      }
      if (options.most_entries-- == 0) return;
      fs::path path = waiting.front() / name;
      visit(path, status);
      if (S_ISDIR(status.st_mode) && (!options.enters || options.enters(path)))
        waiting.push_back(std::move(path));
    }
  }
}

bool is_own_output(const struct stat& status) {
  return std::ranges::any_of(std::array{STDOUT_FILENO, STDERR_FILENO}, [&](int fd) {
    struct stat own{};
    return ::fstat(fd, &own) == 0 && own.st_dev == status.st_dev && own.st_ino == status.st_ino;
  });
}

FileTime to_file_time(const timespec& time) {
  return FileTime(std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec));
}

FileTime file_clock_now() {
  timespec now{};
  ::clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return to_file_time(now);
}

}  // namespace reproof
