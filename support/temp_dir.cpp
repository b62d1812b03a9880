#include "support/temp_dir.hpp"

#include <cstdlib>
#include <string>
#include <utility>

#include "support/error.hpp"
#include "support/files.hpp"

namespace reproof {

TempDir::TempDir(std::string_view prefix, const fs::path& parent) {
  std::string name = (parent / prefix).string() + "-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw_errno("cannot create a folder in " + parent.string());
  path_ = fs::canonical(name);
}

TempDir::TempDir(TempDir&& other) noexcept : path_(std::exchange(other.path_, {})) {}

TempDir& TempDir::operator=(TempDir&& other) noexcept {
  std::swap(path_, other.path_);
  return *this;
}

TempDir::~TempDir() {
  if (!path_.empty()) remove_tree(path_);
}

}  // namespace reproof
