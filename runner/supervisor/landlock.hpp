#pragma once

#include <vector>

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace reproof {

bool has_landlock();

/// A ruleset under which only `writable` and the usual devices can change. From Linux 6.12 it also keeps
/// signals from leaving.
Descriptor make_landlock_ruleset(const std::vector<fs::path>& writable);

/// For the calling thread and all that it starts. It is safe between fork and exec.
bool enforce_landlock(int ruleset);

}  // namespace reproof
