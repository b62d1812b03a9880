#pragma once

#include <set>
#include <string>
#include <vector>

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace reproof {

/// Keeps, in a folder, what files were before they changed. Names are relative to `base`, so that a checkout
/// that was moved can still be put back.
class UndoLog {
 public:
  UndoLog(fs::path folder, fs::path base) : folder_(std::move(folder)), base_(std::move(base)) {}

  /// Saves a file, a link, a folder's mode, or that there is nothing. Only the first call for a path counts.
  void save(const fs::path& path);

 private:
  fs::path folder_;
  fs::path base_;
  Descriptor index_;
  std::set<fs::path> saved_;
};

/// Puts back all that the log in `folder` holds, if there is one, and removes it. With `displaced`, the files
/// that this replaces are kept there. Returns how many paths it put back.
std::size_t roll_back(const fs::path& folder, const fs::path& base, const fs::path& displaced = {});

}  // namespace reproof
