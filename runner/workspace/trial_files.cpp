#include "runner/workspace/trial_files.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>

#include <algorithm>

namespace reproof {
namespace {

bool is_bytecode(std::string_view file) {
  return file.ends_with(".pyc") && file.substr(0, file.rfind('/')).ends_with("/__pycache__");
}

/// A folder that was removed and made again hides all that lay in it.
bool is_opaque(const fs::path& folder) {
  char mark = 0;
  return ::lgetxattr(folder.c_str(), "trusted.overlay.opaque", &mark, 1) > 0 ||
         ::lgetxattr(folder.c_str(), "user.overlay.opaque", &mark, 1) > 0;
}

/// The mode of what the file hides.
std::optional<unsigned> hidden_mode(const WrittenFolder& folder, const fs::path& file) {
  for (const fs::path& layer : folder.below) {
    struct stat status{};
    if (::lstat((layer / file.lexically_relative(folder.seen_as)).c_str(), &status) == 0)
      return status.st_mode;
  }
  return std::nullopt;
}

}  // namespace

std::optional<WrittenFiles> list_written_files(const std::vector<WrittenFolder>& folders,
                                               const std::vector<fs::path>& ignored) {
  WrittenFiles files;
  for (std::size_t index = 0; index < folders.size(); ++index) {
    const WrittenFolder& folder = folders[index];
    struct stat status{};
    if (::lstat(folder.path.c_str(), &status) != 0) return std::nullopt;
    files[folder.seen_as] = {index, status.st_mode};
    std::error_code fault;
    for (fs::recursive_directory_iterator entry(folder.path, fault), end; !fault && entry != end;
         entry.increment(fault)) {
      if (is_bytecode(entry->path().native())) continue;
      const fs::path name =
          folder.seen_as.native() + entry->path().native().substr(folder.path.native().size());
      if (std::ranges::count(ignored, name) > 0) {
        entry.disable_recursion_pending();
        continue;
      }
      if (::lstat(entry->path().c_str(), &status) != 0) return std::nullopt;
      if (S_ISDIR(status.st_mode) && name.filename() == "__pycache__") continue;
      WrittenFile& file = files[name] = {index, status.st_mode};
      file.is_opaque = S_ISDIR(status.st_mode) && is_opaque(entry->path());
      if (S_ISDIR(status.st_mode)) continue;
      file.version = {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
                      status.st_ctim.tv_nsec};
    }
    if (fault) return std::nullopt;
  }
  return files;
}

std::optional<std::vector<fs::path>> files_to_remove(const std::vector<WrittenFolder>& folders,
                                                     const WrittenFiles& before, const WrittenFiles& now) {
  if (!std::ranges::all_of(before, [&](const auto& old) {
        const auto same = now.find(old.first);
        return same != now.end() && same->second == old.second;
      })) {
    return std::nullopt;
  }
  std::vector<fs::path> added;
  for (const auto& [name, file] : now) {
    if (before.contains(name) || (!added.empty() && is_within(name, added.back()))) continue;
    const auto hidden = hidden_mode(folders[file.folder], name);
    if (!hidden) {
      added.push_back(name);
    } else if (!S_ISDIR(file.mode) || file.is_opaque || *hidden != file.mode) {
      return std::nullopt;
    }
  }
  return added;
}

}  // namespace reproof
