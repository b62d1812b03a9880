#pragma once

#include <filesystem>
#include <string_view>

namespace reproof {

/// A new private folder, removed with all that it holds.
class TempDir {
 public:
  explicit TempDir(std::string_view prefix = "reproof",
                   const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TempDir(TempDir&& other) noexcept;
  TempDir& operator=(TempDir&& other) noexcept;
  ~TempDir();

  /// Absolute, with links resolved.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace reproof
