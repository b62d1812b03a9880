#include "project/scratch.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "support/error.hpp"

namespace reproof {
namespace {

constexpr std::string_view prefix = "reproof-run";
/// Created once the folder is locked, so that a folder still being made is never taken for a dead one.
constexpr const char* marker = "locked";

bool can_hold_layers(const fs::path& folder) {
  struct statfs system{};
  return ::statfs(folder.c_str(), &system) == 0 && system.f_type != OVERLAYFS_SUPER_MAGIC &&
         system.f_type != NFS_SUPER_MAGIC && (system.f_flags & ST_NOEXEC) == 0;
}

fs::path choose_parent(const std::vector<fs::path>& avoided, Scratch::Use use) {
  const char* preferred = std::getenv("TMPDIR");
  std::vector<fs::path> usable;
  for (const char* name : {preferred != nullptr ? preferred : "/tmp", "/tmp", "/var/tmp", "/dev/shm"}) {
    std::error_code absent;
    const fs::path folder = fs::canonical(name, absent);
    const bool is_avoided =
        std::ranges::any_of(avoided, [&](const fs::path& a) { return is_within(folder, a); });
    if (!absent && !is_avoided && ::access(folder.c_str(), W_OK | X_OK) == 0) usable.push_back(folder);
  }
  if (usable.empty()) throw Error("there is no temporary folder outside the project; set TMPDIR to one");
  const auto best = std::ranges::find_if(usable, can_hold_layers);
  return use == Scratch::Use::Layers && best != usable.end() ? *best : usable.front();
}

Descriptor lock_folder(const fs::path& folder, int flags) {
  Descriptor handle(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (handle && ::flock(handle.get(), LOCK_EX | flags) != 0) handle.close();
  return handle;
}

void remove_dead_siblings(const fs::path& own) {
  std::error_code gone;
  for (fs::directory_iterator entry(own.parent_path(), gone), end; !gone && entry != end;
       entry.increment(gone)) {
    struct stat status{};
    if (entry->path().filename().string().starts_with(prefix) &&
        ::lstat((entry->path() / marker).c_str(), &status) == 0 && status.st_uid == ::geteuid() &&
        lock_folder(entry->path(), LOCK_NB)) {
      remove_tree(entry->path());
    }
  }
}

}  // namespace

Scratch::Scratch(const std::vector<fs::path>& avoided, Use use)
    : folder_(prefix, choose_parent(avoided, use)) {
  in_use_ = lock_folder(path(), 0);
  if (in_use_) write_file(path() / marker, "");
  // A suite run by root may drop to another user, who must reach its temporary folder.
  fs::permissions(path(), fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
  remove_dead_siblings(path());
}

}  // namespace reproof
