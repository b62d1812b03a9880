#pragma once

#include <memory>

#include "project/project.hpp"
#include "runner/workspace/workspace.hpp"

namespace reproof {

/// Gives each trial namespaces and a throwaway layer over the project, so that the real tree is never
/// written. Tries one first, and throws OverlayRefused if that fails.
std::unique_ptr<Workspace> make_overlay_workspace(const Project& project, const Plan& plan, unsigned workers);

}  // namespace reproof
