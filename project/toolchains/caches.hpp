#pragma once

#include "support/environment.hpp"
#include "support/files.hpp"

namespace reproof {

/// Variables that keep compilers from adding to the user's caches. What they must write goes below `folder`.
inline Environment private_cache_variables(const fs::path& folder) {
  return {{"CCACHE_READONLY", "1"},
          {"CCACHE_NOSTATS", "1"},
          {"CCACHE_TEMPDIR", folder},
          {"GOCACHE", folder / "go"}};
}

}  // namespace reproof
