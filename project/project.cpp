#include "project/project.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// In a linked work tree or a submodule, `.git` is a file that names the directory.
std::optional<fs::path> git_dir_of(const fs::path& folder) {
  std::error_code absent;
  fs::path candidate = folder / ".git";
  constexpr std::string_view prefix = "gitdir:";
  if (const auto pointer = try_read_file(candidate); pointer && pointer->starts_with(prefix)) {
    candidate = folder / trim(std::string_view(*pointer).substr(prefix.size()));
  }
  if (!fs::exists(candidate / "HEAD", absent)) return std::nullopt;
  return fs::canonical(candidate);
}

}  // namespace

Project open_project(const fs::path& folder) {
  std::error_code absent;
  if (!fs::is_directory(folder, absent)) throw Error(folder.string() + " is not a folder");
  const fs::path root = fs::canonical(folder);
  for (fs::path top = root;; top = top.parent_path()) {
    if (auto git_dir = git_dir_of(top)) return {root, top, std::move(git_dir)};
    if (top == top.parent_path()) return {root, root, std::nullopt};
  }
}

void make_ignored_dir(const fs::path& folder) {
  std::error_code absent;
  if (fs::file_size(folder / ".gitignore", absent) == 0 || absent) write_file(folder / ".gitignore", "*\n");
}

}  // namespace reproof
