#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace reproof {

/// Redirects the paths by which a fixture would lead from a checkout back to the user's folders. It is pure.
class Relocation {
 public:
  using Variables = std::map<std::string, std::string>;

  explicit Relocation(Variables environment) : environment_(std::move(environment)) {}

  /// `from` is absolute. It is also known by way of `~` and of any variable that names a folder above it.
  void add(const fs::path& from, const fs::path& to);

  /// A shell line or a path, with each whole mention of such a folder replaced.
  [[nodiscard]] std::string apply(std::string_view text) const;

  /// The new value of each variable that mentions such a folder.
  [[nodiscard]] Variables changed_variables() const;

 private:
  Variables environment_;
  /// In reverse order, so that a spelling comes before any that it starts with.
  std::map<std::string, std::string, std::greater<>> spellings_;
};

}  // namespace reproof
