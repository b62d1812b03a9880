#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/janitor.hpp"

namespace reproof::smoke {

using reproof::CleanupOnDeath;

/// A new private folder under TMPDIR that is removed however this process ends.
class Scratch {
 public:
  explicit Scratch(std::string_view prefix = "smoke");
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  CleanupOnDeath cleanup_;
};

}  // namespace reproof::smoke
