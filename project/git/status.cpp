#include "project/git/status.hpp"

#include "support/hash.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

std::string fingerprint(const fs::path& file) {
  constexpr std::uintmax_t largest_hashed = 16 << 20;
  std::error_code absent;
  if (!fs::is_regular_file(file, absent)) return "";
  const std::uintmax_t size = fs::file_size(file, absent);
  return size > largest_hashed ? std::to_string(size) : sha256(try_read_file(file).value_or(""));
}

}  // namespace

std::optional<std::vector<UncommittedFile>> uncommitted_work(const Project& project, Untracked untracked) {
  // Not `git diff`, which rewrites the index.
  std::vector<std::string> arguments{"status", "--porcelain", "-z", "--no-renames",
                                     untracked == Untracked::LeftOut ? "-uno" : "-uall"};
  if (untracked == Untracked::ListedOutsideSubmodules)
    arguments.emplace_back("--ignore-submodules=untracked");
  const auto status = git_output(project, arguments);
  if (!status) return std::nullopt;
  constexpr size_t status_columns = 3;
  std::vector<UncommittedFile> files;
  for (const std::string& entry : git_entries(*status))
    files.push_back({entry.substr(status_columns), !entry.starts_with("??")});
  return files;
}

std::vector<std::string> ignored_entries(const Project& project) {
  return git_entries(
      git_output(project, {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"})
          .value_or(""));
}

std::optional<std::string> head_commit(const Project& project) {
  const auto head = git_output(project, {"rev-parse", "--verify", "-q", "HEAD"});
  return head ? std::optional(std::string(trim(*head))) : std::nullopt;
}

Revision read_revision(const Project& project) {
  Revision revision{.commit = head_commit(project)};
  const auto work = uncommitted_work(project, Untracked::Listed);
  if (!work || work->empty()) return revision;
  std::string changes;
  for (const UncommittedFile& file : *work)
    changes += sha256_of_fields({file.name, fingerprint(project.top / file.name)});
  revision.uncommitted = sha256(changes);
  return revision;
}

}  // namespace reproof
