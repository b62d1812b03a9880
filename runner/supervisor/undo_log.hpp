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
  /// Saves its mode and owner alone, so that an edit of its content meanwhile is not lost.
  void save_mode(const fs::path& path);

 private:
  void append(const fs::path& path, bool with_content);

  fs::path folder_;
  fs::path base_;
  Descriptor index_;
  std::set<fs::path> saved_;
  std::set<fs::path> saved_modes_;
};

/// Notes how the paths of the log in `folder` are now. One that changes after this is not put back, since
/// that change is someone else's.
void seal_undo_log(const fs::path& folder, const fs::path& base);

struct RollBackOptions {
  /// If set, the files that are replaced are kept here.
  fs::path displaced;
  /// A file that is put back is dated now, since what was built from it stays.
  bool redates = false;
};

struct RolledBack {
  std::size_t put_back = 0;
  std::size_t left = 0;
};

/// Puts back what the log in `folder` holds, if there is one, and removes it.
RolledBack roll_back(const fs::path& folder, const fs::path& base, const RollBackOptions& options = {});

}  // namespace reproof
