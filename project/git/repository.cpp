#include "project/git/repository.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "project/git/store.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr const char* deepen =
    "this clone is shallow: fetch its history with `git fetch --unshallow` (`fetch-depth: 0` for "
    "actions/checkout, `GIT_DEPTH: 0` on GitLab)";

std::optional<std::string> answer(const Project& project, const std::vector<std::string>& arguments) {
  const auto output = git_output(project, arguments);
  return output ? std::optional(std::string(trim(*output))) : std::nullopt;
}

std::optional<std::string> commit_of(const Project& project, const std::string& revision) {
  // In two steps, since a suffix would become part of the pattern in `:/text`.
  const auto object = answer(project, {"rev-parse", "--verify", "-q", "--end-of-options", revision});
  if (!object || object->starts_with('^')) return std::nullopt;
  return answer(project, {"rev-parse", "--verify", "-q", *object + "^{commit}"});
}

bool is_shallow(const Project& project) {
  return answer(project, {"rev-parse", "--is-shallow-repository"}) == "true";
}

std::string what_to_fetch(const Project& project, const std::string& revision) {
  std::string name = revision.substr(0, revision.find_first_of("~^"));
  if (name != revision && commit_of(project, name))
    return is_shallow(project) ? deepen : "the history does not go back that far";
  if (name == "HEAD") return "the repository has no commit yet";

  const std::string listed = answer(project, {"remote"}).value_or("");
  const std::vector<std::string_view> remotes = split_lines(listed);
  std::string remote(remotes.empty() || std::ranges::count(remotes, "origin") > 0 ? "origin" : remotes[0]);
  std::string destination = name;
  for (const std::string_view candidate : remotes) {
    if (const std::string tracking = fmt::format("{}/{}", candidate, revision); commit_of(project, tracking))
      return fmt::format("did you mean {}?", tracking);
    if (!destination.starts_with(std::string(candidate) + "/")) continue;
    remote = candidate;
    name = destination.substr(candidate.size() + 1);
    destination.insert(0, "refs/remotes/");
  }
  constexpr std::size_t shortest_id = 7;
  const bool is_id = name.size() >= shortest_id && name.find_first_not_of("0123456789abcdef") == name.npos;
  return fmt::format("check the name, or fetch it with `git fetch {}{} {}`",
                     is_shallow(project) ? "--unshallow " : "", shell_quote(remote),
                     shell_quote(is_id ? name : name + ":" + destination));
}

}  // namespace

Repository::Repository(Project project) : project_(std::move(project)) {
  if (!project_.git_dir) throw Error(printable(project_.root.string()) + " is not in a git repository");
  if (!find_program("git")) throw Error("revisions are read with git, which is not on PATH");
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE",
                           "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_SHALLOW_FILE",
                           "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_DIFF_OPTS"})
    ::unsetenv(name);
  // Git may refuse the whole repository, such as another user's. That must not pass for an unknown revision.
  checked_output(git_command(project_.root, {"rev-parse", "--git-dir"}));
}

std::string Repository::git(const std::vector<std::string>& arguments) const {
  return checked_output(git_command(project_.root, arguments));
}

std::string Repository::resolve(const std::string& revision, const std::string& flag) const {
  if (revision.empty()) throw Error(flag + " is empty; it needs a branch, a tag or a commit");
  if (auto commit = commit_of(project_, revision)) return std::move(*commit);
  throw Error(printable(
      fmt::format("{}: git knows no commit \"{}\"; {}", flag, revision, what_to_fetch(project_, revision))));
}

std::string Repository::merge_base(const std::string& base, const std::string& head) const {
  if (auto fork = answer(project_, {"merge-base", "--end-of-options", base, head})) return std::move(*fork);
  throw Error(printable(fmt::format("git finds no commit that {} and {} share; {}", base, head,
                                    is_shallow(project_) ? deepen : "their histories are unrelated")));
}

std::string Repository::from_root(std::string_view name) const {
  if (name.ends_with('/')) name.remove_suffix(1);
  return (project_.top / name).lexically_relative(project_.root);
}

std::set<std::string> Repository::changed_files(const std::string& from, const std::string& to) const {
  const Command diff = git_command(project_.top, {"diff-tree", "-r", "-z", "--name-only", "--no-renames",
                                                  "--ignore-submodules=none", from, to, "--"});
  std::set<std::string> files;
  for (const std::string& name : git_entries(checked_output(diff))) files.insert(from_root(name));
  return files;
}

std::map<std::string, bool> Repository::uncommitted_files() const {
  const auto work = uncommitted_work(project_, Untracked::ListedOutsideSubmodules);
  if (!work) throw Error("`git status` fails in " + printable(project_.root.string()));
  std::map<std::string, bool> files;
  for (const auto& [name, is_tracked] : *work) files[from_root(name)] = is_tracked;
  return files;
}

std::map<std::string, std::string> Repository::read_files(const std::string& commit,
                                                          const std::vector<std::string>& files) const {
  std::vector<std::string> asked;
  std::vector<std::string> from_top;
  for (const std::string& file : std::set(files.begin(), files.end())) {
    const fs::path path = (project_.root / file).lexically_normal();
    if (!is_within(path, project_.top) || !path.has_filename() || file.find('\0') != file.npos) continue;
    asked.push_back(file);
    from_top.push_back(path.lexically_relative(project_.top));
  }
  const auto found = ObjectStore{project_.git_dir.value_or(""), project_.top}.read(commit, from_top);
  std::map<std::string, std::string> contents;
  for (std::size_t i = 0; i < asked.size(); ++i) {
    if (const auto entry = found.find(from_top[i]); entry != found.end()) contents[asked[i]] = entry->second;
  }
  return contents;
}

}  // namespace reproof
