#pragma once

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace reproof {

/// Sees whether any process opens a source file from now on. An interpreter with a cache may open only the
/// file's folder or its compiled form, so those count too.
class LoadWatch {
 public:
  explicit LoadWatch(fs::path file);

  /// Also true if the kernel cannot tell. Call it once.
  [[nodiscard]] bool may_have_been_loaded() const;

 private:
  fs::path file_;
  Descriptor events_;
  int folder_watch_ = -1;
};

}  // namespace reproof
