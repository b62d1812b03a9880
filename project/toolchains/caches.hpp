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

/// `go test` cannot see a switch, so it would give a mutant the result that it kept of an earlier run. It
/// disregards the results that are older than this date, as after `go clean -testcache`.
inline void prepare_private_caches(const fs::path& folder) {
  write_file(folder / "go/testexpire.txt", "9000000000000000000\n");
}

/// The user's cache to which a mutant of this file adds, although a baseline that it holds already writes
/// nothing there. Empty if there is none.
inline fs::path content_cache_for(const fs::path& source) {
  if (source.extension() != ".go") return {};
  const std::string given = environment_variable("GOCACHE");
  const std::string caches = environment_variable("XDG_CACHE_HOME");
  const fs::path usual =
      fs::path(caches.empty() ? environment_variable("HOME") + "/.cache" : caches) / "go-build";
  std::error_code absent;
  return fs::canonical(given.empty() ? usual : fs::path(given), absent);
}

/// Whether it is part of what cargo downloads, or of its record of that, which any build may write.
inline bool is_shared_download(const fs::path& file) {
  const std::string given = environment_variable("CARGO_HOME");
  std::error_code absent;
  const fs::path home =
      fs::canonical(given.empty() ? environment_variable("HOME") + "/.cargo" : given, absent);
  return !absent && (is_within(file, home / "registry") || is_within(file, home / "git") ||
                     (file.parent_path() == home && file.filename().string().starts_with('.')));
}

}  // namespace reproof
