#include "project/git/store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "project/project.hpp"
#include "support/error.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Contents = std::map<std::string, std::string>;

/// Each answer is "REQUEST missing", or a line that ends in a size followed by that many bytes.
void read_batch(const ObjectStore& store, const std::string& commit, std::span<const std::string> files,
                Contents& found) {
  Command batch = store.command({"cat-file", "--batch", "--follow-symlinks", "-z"});
  for (std::string& word : batch.argv) word = shell_quote(word);
  batch.argv = {"/bin/sh", "-c", R"(printf '%s\0' "$@" | )" + join(batch.argv, " "), "git"};
  for (const std::string& file : files) batch.argv.push_back(fmt::format("{}:{}", commit, file));

  const std::string output = checked_output(batch);
  std::string_view rest = output;
  for (const std::string& file : files) {
    if (const std::string missing = fmt::format("{}:{} missing\n", commit, file); rest.starts_with(missing)) {
      rest.remove_prefix(missing.size());
      continue;
    }
    const std::string_view header = rest.substr(0, rest.find('\n'));
    const std::vector<std::string_view> words = split(header, ' ');
    rest.remove_prefix(std::min(rest.size(), header.size() + 1));
    if (words.back() == "missing" || words.back() == "submodule") continue;
    const std::size_t size = whole_number<std::size_t>(words.back()).value_or(rest.size());
    if (size >= rest.size()) throw Error("git gave only a part of " + printable(file));
    if (words.size() == 3 && words[1] == "blob") found.emplace(file, rest.substr(0, size));
    rest.remove_prefix(size + 1);
  }
}

/// The folder of a clone that is no longer checked out at `path` goes by the submodule's name.
std::optional<fs::path> clone_of(const ObjectStore& parent, const std::string& commit,
                                 const std::string& path) {
  std::error_code absent;
  if (fs::exists(parent.top / path / ".git", absent)) {
    const Project clone = open_project(parent.top / path);
    if (clone.top == clone.root) return clone.git_dir;
  }
  const Captured settings = capture(parent.command(
      {"config", "-z", "--blob", commit + ":.gitmodules", "--get-regexp", R"(^submodule\..*\.path$)"}));
  constexpr std::string_view opening = "submodule.";
  const std::string closing = ".path\n" + path;
  for (const std::string_view setting : split(settings.output, '\0')) {
    if (!setting.ends_with(closing) || setting.size() <= opening.size() + closing.size()) continue;
    const fs::path modules = parent.path_of("modules");
    fs::path folder =
        modules / setting.substr(opening.size(), setting.size() - opening.size() - closing.size());
    if (is_within(folder.lexically_normal(), modules) && fs::exists(folder / "HEAD", absent)) return folder;
  }
  return std::nullopt;
}

}  // namespace

Command ObjectStore::command(const std::vector<std::string>& arguments) const {
  Command command = git_command(git_dir, arguments);
  // A removed submodule's own setting names a work tree that is gone.
  command.environment = {{"GIT_DIR", git_dir}, {"GIT_WORK_TREE", git_dir}};
  return command;
}

std::string ObjectStore::git(const std::vector<std::string>& arguments) const {
  return checked_output(command(arguments));
}

fs::path ObjectStore::path_of(const std::string& name) const {
  std::string line = git({"rev-parse", "--git-path", name});
  if (line.ends_with('\n')) line.pop_back();
  return (git_dir / line).lexically_normal();
}

std::vector<Submodule> ObjectStore::submodules(const std::string& commit) const {
  constexpr std::string_view gitlink = "160000 commit ";
  const std::string entries = git({"ls-tree", "-r", "-d", "-z", "--full-tree", commit});
  std::vector<Submodule> found;
  for (std::string_view entry : split(entries, '\0')) {
    if (!entry.starts_with(gitlink)) continue;
    entry.remove_prefix(gitlink.size());
    const std::size_t tab = entry.find('\t');
    const std::string path(entry.substr(tab + 1));
    if (const auto clone = clone_of(*this, commit, path))
      found.push_back({path, std::string(entry.substr(0, tab)), {*clone, top / path}});
  }
  return found;
}

Contents ObjectStore::read(const std::string& commit, const std::vector<std::string>& files) const {
  // The names travel as arguments, and this many of the longest still fit.
  constexpr std::size_t per_batch = 400;
  Contents found;
  for (std::size_t first = 0; first < files.size(); first += per_batch)
    read_batch(*this, commit, std::span(files).subspan(first, std::min(per_batch, files.size() - first)),
               found);
  if (std::ranges::all_of(files, [&](const std::string& file) { return found.contains(file); })) return found;

  for (const Submodule& submodule : submodules(commit)) {
    const std::string folder = submodule.path + "/";
    std::vector<std::string> inside;
    for (const std::string& file : files) {
      if (file.starts_with(folder)) inside.push_back(file.substr(folder.size()));
    }
    if (inside.empty()) continue;
    submodule.require_commit();
    for (auto& [file, bytes] : submodule.store.read(submodule.commit, inside))
      found.emplace(folder + file, std::move(bytes));
  }
  return found;
}

void Submodule::require_commit() const {
  if (capture(store.command({"cat-file", "-e", commit})).status.success()) return;
  throw Error(fmt::format("the submodule {} lacks commit {}; fetch it with `git -C {} fetch origin {}`",
                          printable(path), commit, printable(shell_quote(store.top.string())), commit));
}

}  // namespace reproof
