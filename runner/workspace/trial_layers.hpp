#pragma once

#include "runner/supervisor/namespaces.hpp"
#include "support/files.hpp"
#include "support/temp_dir.hpp"

namespace reproof {

/// An upper layer's root stands in for the folder that it covers, so it takes that folder's mode and owner.
void make_upper(const fs::path& upper, const fs::path& target);

/// The folders that an overlay trial writes to. They are removed with it.
class TrialLayers {
 public:
  enum class Writes { ToShared, ToOwn };

  /// `shared` holds a layer for each of `covered`, named by its index.
  TrialLayers(const fs::path& scratch, const std::vector<fs::path>& covered, const fs::path& shared,
              Writes writes);

  /// Nothing shows that a trial has run here, so the next may have the same mounts.
  [[nodiscard]] bool are_untouched() const;

 private:
  TempDir folder_;

 public:
  std::vector<Layer> layers;
  const fs::path wire_dir;
  const fs::path temporary_dir;
};

}  // namespace reproof
