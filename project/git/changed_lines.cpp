#include "project/git/changed_lines.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "support/text.hpp"

namespace reproof {
namespace {

/// From "@@ -3,2 +4,5 @@". Nothing for a hunk that only removes lines.
std::optional<std::pair<std::size_t, std::size_t>> new_lines_of(std::string_view hunk) {
  const std::string numbers(hunk.substr(hunk.find('+') + 1));
  char* rest = nullptr;
  const std::size_t first = std::strtoul(numbers.c_str(), &rest, 10);
  const std::size_t count = *rest == ',' ? std::strtoul(rest + 1, nullptr, 10) : 1;
  return count == 0 ? std::nullopt : std::optional(std::pair(first, first + count - 1));
}

/// Those that are checked out, from the project's root.
std::vector<std::string> submodules_of(const Repository& repository) {
  std::vector<std::string> names;
  for (const std::string& entry : git_entries(repository.git({"ls-files", "--stage", "-z"}))) {
    std::string name = entry.substr(entry.find('\t') + 1);
    if (entry.starts_with("160000 ") && fs::exists(repository.project().root / name / ".git"))
      names.push_back(std::move(name));
  }
  return names;
}

/// The commit that `base` has for the submodule, or the empty tree.
std::string base_within(const Repository& outer, const std::string& base, const std::string& name,
                        const Repository& inner) {
  std::string commit(
      trim(git_output(outer.project(), {"rev-parse", "--verify", "-q", base + ":./" + name}).value_or("")));
  if (!commit.empty() && git_output(inner.project(), {"cat-file", "-e", commit})) return commit;
  return std::string(trim(inner.git({"hash-object", "-t", "tree", "/dev/null"})));
}

}  // namespace

ChangedLines::ChangedLines(const Repository& repository, const std::string& revision, const std::string& flag,
                           const std::function<bool(const std::string&)>& is_wanted) {
  add(repository, repository.merge_base(repository.resolve(revision, flag), "HEAD"), "", is_wanted);
}

void ChangedLines::add(const Repository& repository, const std::string& base, const std::string& folder,
                       const std::function<bool(const std::string&)>& is_wanted) {
  for (const std::string& name : submodules_of(repository)) {
    const Repository inner(open_project(repository.project().root / name));
    add(inner, base_within(repository, base, name, inner), folder + name + "/", is_wanted);
  }
  std::map<std::string, bool> changed = repository.uncommitted_files();
  for (const std::string& file : repository.changed_files(base, "HEAD")) changed.emplace(file, true);
  for (const auto& [file, is_tracked] : changed) {
    if (file.starts_with("../") || !is_wanted(folder + file)) continue;
    if (!is_tracked) {
      files_[folder + file].emplace_back(1, std::numeric_limits<std::size_t>::max());
      continue;
    }
    const std::string diff =
        repository.git({"diff-index", "--patch", "--unified=0", "--text", base, "--", file});
    for (const std::string_view line : split_lines(diff)) {
      if (const auto lines = line.starts_with("@@ ") ? new_lines_of(line) : std::nullopt)
        files_[folder + file].push_back(*lines);
    }
  }
}

bool ChangedLines::touches(const std::string& file, std::size_t first_line, std::size_t last_line) const {
  return has(file) && std::ranges::any_of(files_.at(file), [&](const auto& run) {
           return run.first <= last_line && first_line <= run.second;
         });
}

}  // namespace reproof
