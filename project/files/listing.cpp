#include "project/files/listing.hpp"

#include <algorithm>
#include <set>

#include "mutator/fixture/fixture.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// Relative to `root`. None where git is missing or `root` is not in a checkout.
std::set<fs::path> ignored_folders(const fs::path& root) {
  std::set<fs::path> folders;
  if (!find_program("git")) return folders;
  const Captured listing = capture(
      {.argv = {"git", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"},
       .directory = root});
  for (const std::string_view entry : split(listing.output, '\0')) {
    if (entry.ends_with('/')) folders.emplace(entry.substr(0, entry.size() - 1));
  }
  return folders;
}

bool is_fixture_name(const fs::path& folder, const std::string& name) {
  // Emacs locks and macOS resource forks take the name of the file that they belong to.
  if (name.starts_with(".#") || name.starts_with("._")) return false;
  return name.ends_with(".mutations.json") || (name.ends_with(".json") && folder.filename() == "mutations");
}

bool is_foreign_name(const fs::path& name) {
  return name == ".git" || name == ".reproof" || name == "node_modules";
}

bool is_foreign_folder(const fs::path& path) {
  std::error_code unreadable;
  return is_foreign_name(path.filename()) || fs::exists(path / ".git", unreadable);
}

}  // namespace

bool is_fixture_path(const std::string& file) {
  const fs::path path = file;
  return !file.starts_with("../") && is_fixture_name(path.parent_path(), path.filename()) &&
         std::none_of(path.begin(), path.end(), is_foreign_name);
}

std::vector<fs::path> discover_files(const fs::path& root, const std::function<bool(const fs::path&)>& wanted,
                                     OnUnreadable on_unreadable) {
  const std::set<fs::path> ignored = ignored_folders(root);
  std::vector<fs::path> found;
  std::vector<fs::path> pending(1);
  while (!pending.empty()) {
    const fs::path folder = std::move(pending.back());
    pending.pop_back();
    std::error_code failure;
    for (fs::directory_iterator entry(root / folder, failure), end; entry != end; entry.increment(failure)) {
      const fs::path name = entry->path().filename();
      std::error_code vanished;
      if (entry->is_symlink(vanished) || !entry->is_directory(vanished)) {
        if (!wanted || wanted(folder / name)) found.push_back(folder / name);
      } else if (!ignored.contains(folder / name) && !is_foreign_folder(entry->path())) {
        pending.push_back(folder / name);
      }
    }
    // Passing over it could turn the fixtures inside into a silent pass.
    if (on_unreadable == OnUnreadable::Refuse && failure && failure != std::errc::no_such_file_or_directory) {
      throw Error("cannot look for fixtures in " + printable((root / folder).string()) + ": " +
                  failure.message() + "; have git ignore that folder, or name the fixtures");
    }
  }
  std::ranges::sort(found);
  return found;
}

std::vector<fs::path> discover_fixtures(const fs::path& root) {
  const auto is_fixture = [](const fs::path& file) {
    return is_fixture_name(file.parent_path(), file.filename());
  };
  return discover_files(root, is_fixture, OnUnreadable::Refuse);
}

}  // namespace reproof
