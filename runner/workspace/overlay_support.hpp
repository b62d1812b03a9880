#pragma once

#include <string>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

namespace reproof {

/// Overlays cannot be used here. The message is one line: why, and what would enable them.
struct OverlayRefused : Error {
  using Error::Error;
};

/// A mount point strictly below one of `folders`, from the text of /proc/self/mountinfo. Empty if there is
/// none.
fs::path find_nested_mount(std::string_view mountinfo, const std::vector<fs::path>& folders);

/// Throws OverlayRefused if an overlay would hide a mount in these folders or could not copy a file of
/// theirs.
void require_coverable(const std::vector<fs::path>& folders);

/// What the user can do about a kernel that refuses namespaces or overlays.
std::string advice_on_refusal();

}  // namespace reproof
