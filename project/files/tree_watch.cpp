#include "project/files/tree_watch.hpp"

#include "project/tree_walk.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::vector<std::string> files_below(const fs::path& folder, const fs::path& root) {
  std::vector<std::string> files;
  walk_tree(folder, [&](const fs::path& path, const struct stat& status) {
    if (!S_ISDIR(status.st_mode)) files.push_back(path.lexically_relative(root));
  });
  return files;
}

std::vector<std::string> files_not_ignored(const Project& project) {
  std::vector<std::string> files;
  if (const auto listed =
          git_output(project, {"ls-files", "-z", "--cached", "--others", "--exclude-standard"})) {
    for (const std::string_view file : split(*listed, '\0')) {
      // A submodule or a nested repository is listed as its folder.
      std::error_code absent;
      const fs::path path = project.root / file;
      if (file.empty() || !fs::is_directory(fs::symlink_status(path, absent))) {
        files.emplace_back(file);
      } else if (const Project nested = open_project(path); nested.top != project.top) {
        for (const std::string& inner : files_not_ignored(nested)) files.push_back(fs::path(file) / inner);
      }
    }
  } else {
    files = files_below(project.root, project.root);
  }
  std::erase_if(files, [](const std::string& file) { return file.empty() || is_scratch_file(file); });
  return files;
}

}  // namespace

bool is_scratch_file(const fs::path& file) {
  const std::string name = file.filename();
  const std::string extension = file.extension();
  return extension == ".log" || extension == ".out" || extension == ".swp" || extension == ".swx" ||
         name.ends_with('~') || name.ends_with('#') || name.starts_with(".#") ||
         contains("/" + file.string(), "/.reproof/");
}

TreeWatch::TreeWatch(Project project, std::vector<std::string> essential)
    : project_(std::move(project)),
      essential_(std::move(essential)),
      start_(snapshot()),
      ignored_(files_below(project_.root, project_.root)) {
  std::erase_if(ignored_, [&](const std::string& file) {
    return start_.contains(file) || is_scratch_file(file) || contains("/" + file, "/.");
  });
}

std::map<std::string, TreeWatch::State> TreeWatch::snapshot() const {
  std::vector<std::string> files = files_not_ignored(project_);
  files.insert(files.end(), essential_.begin(), essential_.end());
  std::map<std::string, State> states;
  for (const std::string& file : files) {
    struct stat status{};
    if (::stat((project_.root / file).c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
        is_own_output(status))
      continue;
    // The ctime also moves when an edit is undone and the mtime set back.
    states[file] = {static_cast<std::uintmax_t>(status.st_size), to_file_time(status.st_ctim)};
  }
  return states;
}

std::vector<std::string> TreeWatch::moved_files() const {
  std::map<std::string, State> now = snapshot();
  std::vector<std::string> moved;
  for (const auto& [file, before] : start_) {
    const auto entry = now.extract(file);
    // A file that starts empty is where `tee` keeps this run's own output.
    if (entry.empty() || (entry.mapped() != before && before.size > 0)) moved.push_back(file);
  }
  for (const auto& added : now) moved.push_back(added.first);
  for (const std::string& file : ignored_) {
    std::error_code absent;
    if (!fs::exists(fs::symlink_status(project_.root / file, absent))) moved.push_back(file);
  }
  return moved;
}

}  // namespace reproof
