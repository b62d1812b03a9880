#pragma once

#include <map>
#include <set>

#include "support/descriptor.hpp"
#include "support/files.hpp"

namespace reproof {

/// Sees whether any process opens some source files from now on. Python may open only a file's compiled form,
/// so that counts too.
class LoadWatch {
 public:
  LoadWatch(const fs::path& root, const std::set<std::string>& files);

  /// With those of which the kernel cannot tell. Call it once.
  [[nodiscard]] std::set<std::string> opened() const;

 private:
  struct Watches {
    int folder = -1;
    int cache = -1;
    bool is_blind = true;
  };

  Descriptor events_;
  std::map<std::string, Watches> files_;
};

}  // namespace reproof
