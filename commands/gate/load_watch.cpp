#include "commands/gate/load_watch.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "support/environment.hpp"

namespace reproof {

LoadWatch::LoadWatch(const fs::path& root, const std::set<std::string>& files)
    : events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  const fs::path prefix = environment_variable("PYTHONPYCACHEPREFIX");
  for (const std::string& file : files) {
    Watches& watches = files_[file];
    const fs::path folder = (root / file).parent_path();
    watches.folder = ::inotify_add_watch(events_.get(), folder.c_str(), IN_OPEN);
    watches.is_blind = watches.folder < 0 && errno != ENOENT;
    const fs::path cache = prefix.empty() ? folder / "__pycache__" : prefix / folder.relative_path();
    watches.cache = ::inotify_add_watch(events_.get(), cache.c_str(), IN_OPEN);
  }
}

std::set<std::string> LoadWatch::opened() const {
  std::set<std::string> found;
  for (const auto& [file, watches] : files_) {
    if (watches.is_blind) found.insert(file);
  }
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = ::read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    inotify_event event{};
    for (std::size_t at = 0; at < static_cast<std::size_t>(size); at += sizeof event + event.len) {
      std::memcpy(&event, &buffer.at(at), sizeof event);
      const std::string_view name = event.len > 0 ? &buffer.at(at + sizeof event) : "";
      for (const auto& [file, watches] : files_) {
        const fs::path path = file;
        if ((event.mask & IN_Q_OVERFLOW) != 0 ||
            (event.wd == watches.folder && name == path.filename().native()) ||
            (event.wd == watches.cache && name.starts_with(path.stem().string() + ".")))
          found.insert(file);
      }
    }
  }
  return found;
}

}  // namespace reproof
