#include "project/tree_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "support/error.hpp"
#include "support/stop_signal.hpp"

namespace reproof {
namespace {

bool try_lock(const Descriptor& handle, int kind) {
  if (::flock(handle.get(), kind | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) throw_errno("cannot lock the tree");
  return false;
}

/// Each is a shared lock on that byte of a folder. Unlike `flock`, no other program takes these on /tmp or
/// $HOME.
enum class RunMark { Here, ExclusiveHere, Below, ExclusiveBelow };

void set_mark(const Descriptor& folder, RunMark mark) {
  struct flock range{.l_type = F_RDLCK, .l_start = static_cast<off_t>(mark), .l_len = 1};
  ::fcntl(folder.get(), F_OFD_SETLK, &range);
}

bool has_others_mark(const Descriptor& folder, RunMark mark) {
  struct flock range{.l_type = F_WRLCK, .l_start = static_cast<off_t>(mark), .l_len = 1};
  return ::fcntl(folder.get(), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

}  // namespace

TreeLock::TreeLock(Project project, const Notify& notify)
    : project_(std::move(project)),
      tree_(::open(project_.git_dir.value_or(project_.root).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (!tree_) throw_errno("cannot open " + project_.root.string());
  // A run that was killed a moment ago may still hold its descriptors, so a live holder is asked a few times.
  constexpr int longest_wait = 10;
  int refusals = 0;
  for (bool told = false; !try_lock(tree_, LOCK_SH);) {
    if (stop_signal() != 0) refuse();
    if (!holder_is_a_guardian()) {
      if (++refusals > longest_wait) refuse();
    } else if (!std::exchange(told, true)) {
      notify("waiting while the guardian of an earlier run restores the tree");
    }
    wait_readable(stop_signal_fd(), std::chrono::milliseconds(20));
  }
  announce(false);
}

/// Each run sets its marks before it looks for another's, so of two that meet, at least one gives way.
void TreeLock::announce(bool is_exclusive) {
  std::vector<Descriptor> folders;
  std::vector<fs::path> paths{project_.top};
  while (paths.back() != paths.back().parent_path()) paths.push_back(paths.back().parent_path());
  for (const fs::path& path : paths) {
    const bool is_top = path == project_.top;
    const Descriptor& folder = folders.emplace_back(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    set_mark(folder, is_top ? RunMark::Here : RunMark::Below);
    if (is_exclusive) set_mark(folder, is_top ? RunMark::ExclusiveHere : RunMark::ExclusiveBelow);
  }
  folders_ = std::move(folders);
  if (has_others_mark(folders_.front(), is_exclusive ? RunMark::Below : RunMark::ExclusiveBelow))
    throw Error(
        "another reproof run is using a project inside " + project_.top.string() + "; wait for it to end",
        ExitCode::TreeUnsafe);
  for (std::size_t i = 1; i < paths.size(); ++i) {
    if (has_others_mark(folders_[i], is_exclusive ? RunMark::Here : RunMark::ExclusiveHere))
      throw Error("another reproof run is using " + paths[i].string() +
                      ", which holds this project; wait for it to end",
                  ExitCode::TreeUnsafe);
  }
}

bool TreeLock::holder_is_a_guardian() const {
  const Descriptor alive(::open((project_.state_dir() / "alive").c_str(), O_RDONLY | O_CLOEXEC));
  return alive && try_lock(alive, LOCK_SH);
}

void TreeLock::make_exclusive() {
  if (alive_) return;
  if (!try_lock(tree_, LOCK_EX)) refuse();
  announce(true);
  make_ignored_dir(project_.state_dir());
  const fs::path file = project_.state_dir() / "alive";
  alive_ = Descriptor(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!alive_ || ::flock(alive_.get(), LOCK_EX) != 0) throw_errno("cannot lock " + file.string());
}

void TreeLock::make_shared() {
  if (!try_lock(tree_, LOCK_SH)) refuse();
  alive_.close();
  announce(false);
}

void TreeLock::refuse() const {
  throw Error("another reproof run is using " + project_.top.string() + "; wait for it to end",
              ExitCode::TreeUnsafe);
}

}  // namespace reproof
