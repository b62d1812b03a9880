#include "project/files/tree_watch.hpp"

#include <sys/stat.h>

#include "project/files/listing.hpp"
#include "project/git/command.hpp"
#include "project/tree_walk.hpp"

namespace reproof {

TreeWatch::TreeWatch(Project project, std::vector<std::string> essential, Scope scope)
    : project_(std::move(project)), scope_(scope), inputs_(essential.begin(), essential.end()) {
  for (std::string& file : git_entries(git_output(project_, {"--no-literal-pathspecs", "ls-files", "-z",
                                                             "--recurse-submodules", "--", ":/"})
                                           .value_or("")))
    inputs_.insert(std::move(file));
  start_ = snapshot();
  if (scope == Scope::ExistingFiles) {
    for (const auto& [file, stamp] : start_) {
      struct stat status{};
      if (::stat((project_.root / file).c_str(), &status) == 0)
        names_by_inode_.emplace(std::pair(status.st_dev, status.st_ino), file);
    }
    return;
  }
  const auto is_shown = [](const fs::path& path) { return !path.filename().string().starts_with('.'); };
  const std::size_t prefix = (project_.root / "").native().size();
  const FileVisitor note = [&](const fs::path& path, const struct stat& status) {
    fs::path file = path.native().substr(prefix);
    if (!S_ISDIR(status.st_mode) && is_shown(file) && !start_.contains(file) && !is_scratch_file(file))
      ignored_.push_back(std::move(file));
  };
  walk_tree(project_.root, note, {.enters = is_shown});
}

FileStamps TreeWatch::snapshot() const {
  std::vector<std::string> files = list_files(project_, NestedCheckouts::Entered);
  std::erase_if(files, is_scratch_file);
  files.insert(files.end(), inputs_.begin(), inputs_.end());
  return stamp_files(project_, files);
}

std::vector<std::string> TreeWatch::changed_now() const {
  std::vector<std::string> watched;
  watched.reserve(start_.size());
  for (const auto& entry : start_) watched.push_back(entry.first);
  const FileStamps now = scope_ == Scope::AllChanges ? snapshot() : stamp_files(project_, watched);
  std::vector<std::string> changed;
  for (const auto& [file, stamp] : start_) {
    const auto found = now.find(file);
    // A file that starts empty is where `tee` keeps this run's own output.
    const bool is_output = found != now.end() && !inputs_.contains(file) && is_stamp_of_empty_file(stamp);
    if (found == now.end() || (found->second != stamp && !is_output)) changed.push_back(file);
  }
  for (const auto& entry : now) {
    if (!start_.contains(entry.first)) changed.push_back(entry.first);
  }
  return changed;
}

std::vector<std::string> TreeWatch::moved_files() const {
  std::set<std::string> moved = moved_;
  for (std::string& file : changed_now()) moved.insert(std::move(file));
  for (const fs::path& file : ignored_) {
    std::error_code absent;
    if (!fs::exists(fs::symlink_status(project_.root / file, absent))) moved.insert(file);
  }
  return {moved.begin(), moved.end()};
}

std::vector<std::string> TreeWatch::names_of(const fs::path& file) const {
  std::vector<std::string> names;
  if (std::string own = file.lexically_relative(project_.root); start_.contains(own))
    names.push_back(std::move(own));
  struct stat status{};
  if (::stat(file.c_str(), &status) != 0) return names;
  for (auto [name, end] = names_by_inode_.equal_range({status.st_dev, status.st_ino}); name != end; ++name) {
    if (start_.contains(name->second)) names.push_back(name->second);
  }
  return names;
}

void TreeWatch::check(const fs::path& file) {
  for (const auto& [name, stamp] : stamp_files(project_, names_of(file))) {
    if (stamp != start_.at(name)) moved_.insert(name);
  }
}

void TreeWatch::accept(const fs::path& file) {
  const std::vector<std::string> names = names_of(file);
  for (const std::string& name : names) start_.erase(name);
  start_.merge(stamp_files(project_, names));
}

void TreeWatch::accept_mode(const fs::path& file) {
  const auto without_ctime = [](const std::string& stamp) { return stamp.substr(0, stamp.rfind(' ')); };
  for (const auto& [name, stamp] : stamp_files(project_, names_of(file))) {
    if (without_ctime(stamp) == without_ctime(start_.at(name))) start_.at(name) = stamp;
  }
}

void TreeWatch::check_all() {
  for (std::string& file : changed_now()) moved_.insert(std::move(file));
}

void TreeWatch::accept_all() {
  for (const std::string& file : changed_now()) accept(project_.root / file);
}

void TreeWatch::excuse_changes(bool tracked_too) {
  for (const std::string& file : changed_now()) {
    if (tracked_too || !inputs_.contains(file)) start_.erase(file);
  }
}

void TreeWatch::stop() {
  check_all();
  start_.clear();
}

}  // namespace reproof
