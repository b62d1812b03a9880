#pragma once

#include <memory>

#include "project/tree_lock.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

/// For confined mutants in the real tree. All that a trial changes is undone after it, and what warm-ups
/// built at the end. Switched mutants run side by side, in copies of the built tree. `lock` is exclusive and
/// outlives it.
std::unique_ptr<Workspace> make_confined_in_place_workspace(const Project& project, const Plan& plan,
                                                            const TreeLock& lock, unsigned workers,
                                                            const StopTime& restore_deadline,
                                                            const Notify& notify);

}  // namespace reproof
