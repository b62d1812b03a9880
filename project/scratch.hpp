#pragma once

#include <vector>

#include "support/descriptor.hpp"
#include "support/files.hpp"
#include "support/temp_dir.hpp"

namespace reproof {

/// A run's temporary folder, outside the project. Making one removes those that killed runs left.
class Scratch {
 public:
  /// `Layers` need a file system that can hold an overlay's upper layer.
  enum class Use { Layers, Files };

  /// It lies in none of `avoided`.
  explicit Scratch(const std::vector<fs::path>& avoided, Use use = Use::Layers);

  [[nodiscard]] const fs::path& path() const { return folder_.path(); }

 private:
  Descriptor in_use_;
  TempDir folder_;
};

}  // namespace reproof
