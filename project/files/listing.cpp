#include "project/files/listing.hpp"

#include <algorithm>
#include <set>

#include "project/git/status.hpp"
#include "project/tree_walk.hpp"

namespace reproof {
namespace {

std::vector<fs::path> files_below(const fs::path& root, const WalkOptions& options) {
  std::vector<fs::path> files;
  const FileVisitor add = [&](const fs::path& path, const struct stat& status) {
    if (!S_ISDIR(status.st_mode)) files.push_back(path.lexically_relative(root));
  };
  walk_tree(root, add, options);
  return files;
}

}  // namespace

std::vector<std::string> list_files(const Project& project, NestedCheckouts nested) {
  const auto listed = git_output(project, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  std::vector<std::string> files;
  for (std::string& file : git_entries(listed.value_or(""))) {
    std::error_code absent;
    // A submodule or a nested repository is listed as its folder.
    if (!fs::is_directory(fs::symlink_status(project.root / file, absent))) {
      files.push_back(std::move(file));
    } else if (const Project inner = open_project(project.root / file);
               nested == NestedCheckouts::Entered && inner.top != project.top) {
      for (const std::string& name : list_files(inner, nested)) files.push_back(fs::path(file) / name);
    }
  }
  if (listed.value_or("").empty())
    std::ranges::copy(files_below(project.root, {}), std::back_inserter(files));
  std::ranges::sort(files);
  return files;
}

std::vector<std::string> list_regular_files(const Project& project,
                                            const std::function<bool(const fs::path&)>& is_wanted) {
  std::vector<std::string> files = list_files(project, NestedCheckouts::Entered);
  std::erase_if(files, [&](const std::string& file) {
    return !is_wanted(file) || !fs::is_regular_file(fs::symlink_status(project.root / file));
  });
  return files;
}

std::vector<fs::path> discover_files(const fs::path& root,
                                     const std::function<bool(const fs::path&)>& is_wanted,
                                     const std::function<void(const fs::path&)>& on_unreadable) {
  std::set<fs::path> ignored;
  for (const std::string& entry : ignored_entries(open_project(root))) ignored.insert(root / entry);
  const auto is_own = [&](const fs::path& folder) {
    std::error_code unreadable;
    return !ignored.contains(folder / "") && folder.filename() != "node_modules" &&
           !fs::exists(folder / ".git", unreadable);
  };
  std::vector<fs::path> files = files_below(root, {is_own, on_unreadable});
  if (is_wanted) std::erase_if(files, std::not_fn(is_wanted));
  std::ranges::sort(files);
  return files;
}

}  // namespace reproof
