#pragma once

#include <cstdint>
#include <vector>

#include "support/files.hpp"

namespace reproof {

/// What mutants that nobody has read may do.
struct Confinement {
  bool is_on = false;
  /// Real folders outside the project. They are absolute, with links resolved.
  std::vector<fs::path> writable;
  bool host_network = false;
  /// 0: from the baseline.
  std::uint64_t memory_mb = 0;

  [[nodiscard]] bool closes_outside() const { return is_on && writable.empty(); }
};

}  // namespace reproof
