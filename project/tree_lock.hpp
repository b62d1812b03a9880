#pragma once

#include <functional>
#include <string>
#include <vector>

#include "project/project.hpp"
#include "support/descriptor.hpp"

namespace reproof {

using Notify = std::function<void(const std::string&)>;

/// Runs in overlays or copies share the tree; an in-place run or a recovery has it alone. The lock is `flock`
/// on the git directory (without one, the project's root), which no clean-up removes and which ends with its
/// holders. A tree is not shared with an in-place run in a project that holds it or lies in it, either.
class TreeLock {
 public:
  /// Takes a shared lock. Waits for the guardian of a dead run; throws if a live run has the tree.
  TreeLock(Project project, const Notify& notify);

  /// Throws if another run is using the tree.
  void make_exclusive();
  void make_shared();

  [[nodiscard]] int fd() const { return tree_.get(); }

 private:
  [[nodiscard]] bool holder_is_a_guardian() const;
  [[noreturn]] void refuse() const;
  void announce(bool is_exclusive);

  Project project_;
  Descriptor tree_;
  /// Held by an exclusive holder but not by its guardian, which tells a live run from a dead one.
  Descriptor alive_;
  /// The top folder and those above it, each with the locks that tell nested projects of this run.
  std::vector<Descriptor> folders_;
};

}  // namespace reproof
