#include "project/files/snapshot.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "project/git/status.hpp"
#include "project/tree_walk.hpp"
#include "support/descriptor.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::string head_of(const fs::path& file) {
  std::array<char, 32> head{};
  const Descriptor in(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  const ssize_t size = in ? ::read(in.get(), head.data(), head.size()) : 0;
  return {head.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

bool is_report(const fs::path& file) {
  return file.extension() == ".json" && head_of(file).starts_with("{\n  \"schemaVersion\"") &&
         contains(try_read_file(file).value_or(""), "\n  \"baselines\": [");
}

bool is_compiled(const fs::path& file, const struct stat& status) {
  constexpr std::array<std::string_view, 7> extensions{".o",   ".a",    ".pyc", ".class",
                                                       ".gch", ".gcda", ".gcno"};
  const std::string extension = file.extension();
  std::error_code absent;
  return std::ranges::count(extensions, extension) > 0 ||
         (extension == ".d" && fs::exists(fs::path(file).replace_extension(".o"), absent)) ||
         ((status.st_mode & S_IXUSR) != 0 && head_of(file).starts_with("\177ELF"));
}

bool is_build_folder(const fs::path& folder) {
  std::error_code absent;
  return folder.filename() == "__pycache__" || fs::exists(folder / "CACHEDIR.TAG", absent) ||
         (fs::exists(folder / "CMakeCache.txt", absent) && !fs::exists(folder / "CMakeLists.txt", absent));
}

/// Visits the regular files and the links below `folder`. A build folder is visited and not entered.
void walk_sources(const fs::path& folder, const FileVisitor& visit) {
  const FileVisitor filtered = [&](const fs::path& path, const struct stat& status) {
    if (S_ISDIR(status.st_mode) ? is_build_folder(path) : S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
      visit(path, status);
  };
  walk_tree(folder, filtered, {.enters = std::not_fn(is_build_folder)});
}

bool is_byproduct(const fs::path& file, const struct stat& status) {
  return S_ISDIR(status.st_mode) || is_scratch_file(file.filename()) || is_own_output(status) ||
         is_report(file) || is_compiled(file, status);
}

bool lies_in_build_folder(const fs::path& top, const fs::path& file) {
  for (fs::path folder = file.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (is_build_folder(top / folder)) return true;
  }
  return false;
}

std::string content_of(const fs::path& file) {
  std::error_code absent;
  const fs::file_status status = fs::symlink_status(file, absent);
  if (fs::is_symlink(status)) return "link " + fs::read_symlink(file, absent).string();
  if (fs::is_regular_file(status)) return sha256(try_read_file(file).value_or(""));
  if (!fs::is_directory(status) || !fs::exists(file / ".git", absent)) return "";
  const Project nested = open_project(file);
  return nested.top != nested.root
             ? ""
             : git_output(nested, {"rev-parse", "HEAD"}).value_or("") + digest_work(nested);
}

std::string stamp_of(const struct stat& status) {
  return fmt::format("{} {}.{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/// For a link, of what it leads to as well.
std::string stamp_through(const fs::path& file, const struct stat& status) {
  struct stat target{};
  const bool leads_to_file =
      S_ISLNK(status.st_mode) && ::stat(file.c_str(), &target) == 0 && S_ISREG(target.st_mode);
  return stamp_of(status) + (leads_to_file ? " " + stamp_of(target) : "");
}

/// A tracked file is input, even with a name that spares others from counting.
void stamp_tracked_exceptions(const Project& project, FileStamps& stamps) {
  const auto work = uncommitted_work(project, Untracked::LeftOut);
  if (!work) return;
  for (const UncommittedFile& edited : *work) {
    const fs::path file = project.top / edited.name;
    const std::string name = file.lexically_relative(project.root);
    if (!is_within(file, project.root) || (stamps.contains(name) && !name.ends_with(".out"))) continue;
    struct stat status{};
    if (::lstat(file.c_str(), &status) == 0 && (is_own_output(status) || is_report(file))) continue;
    stamps[name + " (tracked)"] = content_of(file);
  }
}

bool holds(std::string_view holder, std::string_view file) {
  return holder.ends_with('/') ? file.starts_with(holder) : file == holder;
}

}  // namespace

std::string digest_work(const Project& project) {
  std::map<std::string, std::string> contents;
  const auto work = uncommitted_work(project, Untracked::Listed);
  if (!work) {
    walk_sources(project.root, [&](const fs::path& file, const struct stat& facts) {
      if (!is_byproduct(file, facts)) contents[file.lexically_relative(project.root)] = content_of(file);
    });
    return digest_of(contents);
  }
  for (const auto& [name, is_tracked] : *work) {
    const fs::path file = project.top / name;
    struct stat facts{};
    if (!is_tracked && ::lstat(file.c_str(), &facts) == 0 && !S_ISDIR(facts.st_mode) &&
        (is_scratch_file(name) || lies_in_build_folder(project.top, name) || is_byproduct(file, facts)))
      continue;
    contents[name] = content_of(file);
  }
  return digest_of(contents);
}

bool is_scratch_file(const fs::path& file) {
  const std::string name = file.filename();
  const std::string extension = file.extension();
  return extension == ".log" || extension == ".out" || extension == ".swp" || extension == ".swx" ||
         name.ends_with('~') || name.ends_with('#') || name.starts_with(".#") ||
         contains("/" + file.string(), "/.reproof/");
}

FileStamps stamp_files(const Project& project, const std::vector<std::string>& files) {
  FileStamps stamps;
  for (const std::string& file : files) {
    struct stat status{};
    if (::stat((project.root / file).c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
        !is_own_output(status))
      stamps[file] = stamp_of(status);
  }
  return stamps;
}

FileStamps stamp_inputs(const Project& project, CompiledFiles compiled) {
  FileStamps stamps;
  const std::size_t prefix = (project.root / "").native().size();
  walk_sources(project.root, [&](const fs::path& file, const struct stat& status) {
    const std::string name = file.native().substr(prefix);
    if (S_ISDIR(status.st_mode)) {
      for (const char* setting : {"CMakeCache.txt", "compile_commands.json"}) {
        if (const auto text = try_read_file(file / setting)) stamps[name + "/" + setting] = sha256(*text);
      }
      return;
    }
    // Reports are looked for near the top only, since that means opening each file.
    if ((is_scratch_file(name) && !name.ends_with(".out")) || is_own_output(status) ||
        (std::ranges::count(name, '/') < 2 && is_report(file)) ||
        (compiled == CompiledFiles::LeftOut && is_compiled(file, status)))
      return;
    stamps[name] = stamp_through(file, status);
  });
  stamp_tracked_exceptions(project, stamps);
  return stamps;
}

std::vector<std::string> changed_files(const FileStamps& before, const FileStamps& now,
                                       const std::vector<std::string>& written) {
  std::vector<std::string> changed;
  for (const auto& [file, stamp] : before) {
    const auto found = now.find(file);
    if (found == now.end() || found->second != stamp) changed.push_back(file);
  }
  for (const auto& entry : now) {
    if (!before.contains(entry.first)) changed.push_back(entry.first);
  }
  std::erase_if(changed, [&](const std::string& file) {
    // A ".out" file that had no content is a job's output; one that had may be what a test expects.
    const auto old = before.find(file);
    return (file.ends_with(".out") && (old == before.end() || is_stamp_of_empty_file(old->second))) ||
           std::ranges::any_of(written, [&](const std::string& holder) { return holds(holder, file); });
  });
  return changed;
}

std::vector<std::string> ignored_holders(const Project& project, const std::vector<std::string>& files) {
  if (files.empty()) return {};
  std::vector<std::string> holders = ignored_entries(project);
  std::erase_if(holders, [&](const std::string& holder) {
    return std::ranges::none_of(files, [&](const std::string& file) { return holds(holder, file); });
  });
  return holders;
}

}  // namespace reproof
