#include "project/project.hpp"

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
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

std::string fingerprint(const fs::path& file) {
  constexpr std::uintmax_t largest_hashed = 16 << 20;
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return "";
  const std::uintmax_t size = fs::file_size(file, absent);
  return size > largest_hashed ? std::to_string(size) : sha256(try_read_file(file).value_or(""));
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

Command git_command(const fs::path& folder, const std::vector<std::string>& arguments) {
  Command command{.argv = {"git", "--no-optional-locks", "--literal-pathspecs", "-c",
                           "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"},
                  .directory = folder};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  return command;
}

std::optional<std::string> git_output(const Project& project, const std::vector<std::string>& arguments) {
  if (!project.git_dir || !find_program("git")) return std::nullopt;
  Captured result = capture(git_command(project.root, arguments));
  if (!result.status.success()) return std::nullopt;
  return std::move(result.output);
}

std::optional<std::vector<UncommittedFile>> uncommitted_work(const Project& project, Untracked untracked) {
  const auto status = git_output(
      project, {"status", "--porcelain", "-z", "--no-renames",
                untracked == Untracked::Listed ? "--untracked-files=all" : "--untracked-files=no"});
  if (!status) return std::nullopt;
  std::vector<UncommittedFile> files;
  for (const std::string_view entry : split(*status, '\0')) {
    constexpr size_t status_columns = 3;
    if (entry.size() > status_columns)
      files.push_back({std::string(entry.substr(status_columns)), !entry.starts_with("??")});
  }
  return files;
}

Revision read_revision(const Project& project) {
  Revision revision;
  if (const auto head = git_output(project, {"rev-parse", "--verify", "-q", "HEAD"}))
    revision.commit = trim(*head);
  const auto work = uncommitted_work(project, Untracked::Listed);
  if (!work || work->empty()) return revision;
  std::string changes;
  for (const UncommittedFile& file : *work)
    changes += sha256_of_fields({file.name, fingerprint(project.top / file.name)});
  revision.uncommitted = sha256(changes);
  return revision;
}

}  // namespace reproof
