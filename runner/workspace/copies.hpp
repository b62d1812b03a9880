#pragma once

#include <memory>

#include "project/tree_lock.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

/// Gives each worker a copy of the tree, which is put back after each trial, so that the real tree is never
/// written. It or a baseline throws NeedsInPlace unless the suite is seen to use nothing but the copy. With
/// `has_fallback`, so does a red baseline, since the copy may be its cause.
std::unique_ptr<Workspace> make_copy_workspace(const Project& project, const Plan& plan, unsigned workers,
                                               bool has_fallback, const Notify& notify);

}  // namespace reproof
