#pragma once

#include <memory>

#include "project/tree_lock.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

/// Edits the real tree, one trial at a time, behind a journal and a guardian. `lock` is exclusive and
/// outlives it.
std::unique_ptr<Workspace> make_in_place_workspace(const Project& project, const Plan& plan,
                                                   const TreeLock& lock, const StopTime& restore_deadline,
                                                   const Notify& notify);

}  // namespace reproof
