#include "commands/gate/load_watch.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "support/environment.hpp"

namespace reproof {

LoadWatch::LoadWatch(fs::path file)
    : file_(std::move(file)), events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  if (!events_) return;
  folder_watch_ = ::inotify_add_watch(events_.get(), file_.parent_path().c_str(), IN_OPEN);
  is_blind_ = folder_watch_ < 0 && errno != ENOENT;
  const fs::path prefix = environment_variable("PYTHONPYCACHEPREFIX");
  const fs::path cache =
      prefix.empty() ? file_.parent_path() / "__pycache__" : prefix / file_.parent_path().relative_path();
  ::inotify_add_watch(events_.get(), cache.c_str(), IN_OPEN);
}

bool LoadWatch::may_have_been_loaded() const {
  if (is_blind_) return true;
  const std::string cached_form = file_.stem().string() + ".";
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = ::read(events_.get(), buffer.data(), buffer.size())) > 0;) {
    inotify_event event{};
    for (std::size_t at = 0; at < static_cast<std::size_t>(size); at += sizeof event + event.len) {
      std::memcpy(&event, &buffer.at(at), sizeof event);
      if ((event.mask & IN_Q_OVERFLOW) != 0) return true;
      const std::string_view name = event.len > 0 ? &buffer.at(at + sizeof event) : "";
      if (event.wd == folder_watch_ ? name == file_.filename().native() : name.starts_with(cached_form))
        return true;
    }
  }
  return false;
}

}  // namespace reproof
