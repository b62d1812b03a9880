#include "runner/workspace/tree_copy.hpp"

#include <algorithm>
#include <set>
#include "project/source_file.hpp"
#include "project/tree_walk.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

void copy_with_date(const fs::path& from, const fs::path& to) {
  fs::copy_file(from, to);
  set_mtime(to, mtime_of(from));
}

class TreeCopier {
 public:
  void copy_folder(const fs::path& from, const fs::path& to) {
    const bool is_git_dir = fs::exists(from / "HEAD") && fs::is_directory(from / "objects");
    for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
      const fs::path name = entry.path().filename();
      if (name == ".reproof" || (is_git_dir && name == "reproof")) continue;
      if (is_git_dir && name == "objects") {
        write_file(to / "objects/info/alternates", borrowed.emplace_back(entry.path()).string() + "\n");
      } else {
        copy_entry(entry, to / name, (is_git_dir && name == "lfs") || is_installed_package(entry));
      }
    }
  }

  std::vector<fs::path> borrowed;

 private:
  /// A link in `node_modules` is copied, so that a workspace's package is the copy's. So are its small hidden
  /// folders, where tools keep caches.
  static bool is_installed_package(const fs::directory_entry& entry) {
    if (entry.is_symlink() || !entry.is_directory()) return false;
    const std::string name = entry.path().filename();
    const fs::path parent = entry.path().parent_path();
    if (parent.filename() == "node_modules") return name == ".pnpm" || (name[0] != '.' && name[0] != '@');
    return (parent.parent_path().filename() == "node_modules" &&
            parent.filename().string().starts_with('@')) ||
           fs::exists(entry.path() / "pyvenv.cfg") || fs::exists(entry.path() / "conda-meta");
  }

  void copy_entry(const fs::directory_entry& entry, const fs::path& to, bool is_borrowed) {
    if (entry.is_symlink()) {
      fs::copy_symlink(entry.path(), to);
    } else if (entry.is_regular_file()) {
      copy_with_date(entry.path(), to);
    } else if (is_borrowed || !entry.is_directory()) {
      fs::create_symlink(borrowed.emplace_back(entry.path()), to);
    } else {
      fs::create_directory(to);
      copy_folder(entry.path(), to);
      fs::permissions(to, entry.status().permissions());
    }
  }
};

void link_surroundings(const fs::path& mirror, const std::vector<fs::path>& copied) {
  std::set<fs::path> above;
  for (fs::path path : copied) {
    while (path != path.parent_path()) above.insert(path = path.parent_path());
  }
  for (const fs::path& folder : above) {
    fs::create_directories(path_in(mirror, folder));
    std::error_code unreadable;
    for (fs::directory_iterator entry(folder, unreadable), end; !unreadable && entry != end;
         entry.increment(unreadable)) {
      if (!above.contains(entry->path()) && std::ranges::count(copied, entry->path()) == 0)
        fs::create_symlink(entry->path(), path_in(mirror, entry->path()));
    }
  }
}

}  // namespace

std::vector<fs::path> copy_trees(const fs::path& mirror, const std::vector<fs::path>& folders) {
  link_surroundings(mirror, folders);
  TreeCopier copier;
  for (const fs::path& folder : folders) {
    fs::create_directories(path_in(mirror, folder));
    copier.copy_folder(folder, path_in(mirror, folder));
  }
  return std::move(copier.borrowed);
}

void lead_ctest_to_copy(const fs::path& mirror, const std::vector<fs::path>& folders,
                        const Relocation& relocation) {
  const FileVisitor relocate = [&](const fs::path& file, const struct stat& status) {
    const std::string name = file.filename();
    const bool lists_tests =
        name == "DartConfiguration.tcl" || name == "CTestTestfile.cmake" ||
        (name.ends_with(".cmake") && (contains(name, "_tests") || contains(name, "_include")));
    if (!S_ISREG(status.st_mode) || !lists_tests) return;
    write_file(file, relocation.apply(read_file(file)));
    set_mtime(file, to_file_time(status.st_mtim));
  };
  for (const fs::path& folder : folders) walk_tree(path_in(mirror, folder), relocate);
}

}  // namespace reproof
