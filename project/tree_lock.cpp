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
}

bool TreeLock::holder_is_a_guardian() const {
  const Descriptor alive(::open((project_.state_dir() / "alive").c_str(), O_RDONLY | O_CLOEXEC));
  return alive && try_lock(alive, LOCK_SH);
}

void TreeLock::make_exclusive() {
  if (alive_) return;
  if (!try_lock(tree_, LOCK_EX)) refuse();
  make_ignored_dir(project_.state_dir());
  const fs::path file = project_.state_dir() / "alive";
  alive_ = Descriptor(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!alive_ || ::flock(alive_.get(), LOCK_EX) != 0) throw_errno("cannot lock " + file.string());
}

void TreeLock::make_shared() {
  if (!try_lock(tree_, LOCK_SH)) refuse();
  alive_.close();
}

void TreeLock::refuse() const {
  throw Error("another reproof run is using " + project_.top.string() + "; wait for it to end",
              ExitCode::TreeUnsafe);
}

}  // namespace reproof
