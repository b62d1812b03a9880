#pragma once

#include "runner/supervisor/namespaces.hpp"
#include "runner/workspace/trial_files.hpp"
#include "support/files.hpp"
#include "support/temp_dir.hpp"

namespace reproof {

/// An upper layer's root stands in for the folder that it covers, so it takes that folder's mode and owner.
void make_upper(const fs::path& upper, const fs::path& target);

/// A folder that all may write, as /tmp is.
fs::path make_shared_dir(const fs::path& folder);

struct CoveredFolder {
  fs::path path;
  /// The layer that keeps what warm-ups write. Empty: that is thrown away too.
  fs::path shared_layer;
};

/// The folders that an overlay trial writes to. They are removed with it.
class TrialLayers {
 public:
  enum class Writes { ToShared, ToOwn };

  TrialLayers(const fs::path& scratch, const std::vector<CoveredFolder>& covered, Writes writes);

  /// Nothing shows that a trial has run here, so the next may have the same mounts.
  [[nodiscard]] bool are_untouched() const;
  [[nodiscard]] std::vector<WrittenFolder> written_folders() const;

 private:
  TempDir folder_;

 public:
  std::vector<Layer> layers;
  const fs::path wire_dir;
  const fs::path temporary_dir;
};

}  // namespace reproof
