#pragma once

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace reproof {

/// Sees whether any process opens a source file from now on. Python may open only its compiled form, so that
/// counts too.
class LoadWatch {
 public:
  explicit LoadWatch(fs::path file);

  /// Also true if the kernel cannot tell. Call it once.
  [[nodiscard]] bool may_have_been_loaded() const;

 private:
  fs::path file_;
  Descriptor events_;
  int folder_watch_ = -1;
  bool is_blind_ = true;
};

}  // namespace reproof
