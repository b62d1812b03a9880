#include "project/files/tree_watch.hpp"

#include "project/files/listing.hpp"
#include "project/tree_walk.hpp"

namespace reproof {

TreeWatch::TreeWatch(Project project, std::vector<std::string> essential)
    : project_(std::move(project)), essential_(std::move(essential)), start_(snapshot()) {
  const auto is_shown = [](const fs::path& path) { return !path.filename().string().starts_with('.'); };
  const FileVisitor note = [&](const fs::path& path, const struct stat& status) {
    fs::path file = path.lexically_relative(project_.root);
    if (!S_ISDIR(status.st_mode) && is_shown(file) && !start_.contains(file) && !is_scratch_file(file))
      ignored_.push_back(std::move(file));
  };
  walk_tree(project_.root, note, {.enters = is_shown});
}

FileStamps TreeWatch::snapshot() const {
  std::vector<std::string> files = list_files(project_, NestedCheckouts::Entered);
  std::erase_if(files, is_scratch_file);
  files.insert(files.end(), essential_.begin(), essential_.end());
  return stamp_files(project_, files);
}

std::vector<std::string> TreeWatch::moved_files() const {
  const FileStamps now = snapshot();
  std::vector<std::string> moved = changed_files(start_, now, {});
  // A file that starts empty is where `tee` keeps this run's own output.
  std::erase_if(moved, [&](const std::string& file) {
    return start_.contains(file) && now.contains(file) && is_stamp_of_empty_file(start_.at(file));
  });
  for (const fs::path& file : ignored_) {
    std::error_code absent;
    if (!fs::exists(fs::symlink_status(project_.root / file, absent))) moved.push_back(file);
  }
  return moved;
}

}  // namespace reproof
