#include "commands/authoring/fixture_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "commands/authoring/fixture_text.hpp"
#include "mutator/limits.hpp"
#include "mutator/regular_file.hpp"
#include "project/files/listing.hpp"
#include "runner/workspace/recovery.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::authoring {
namespace {

struct Extended {
  std::string text;
  Fixture fixture;
};

Extended extended(const fs::path& root, const fs::path& file, const std::vector<NewCell>& cells) {
  const std::string path = inspect_fixture(root, file).fixture.path;
  std::string text = read_regular_file(root / file, printable(path), limits::fixture_bytes);
  for (const NewCell& cell : cells) text = with_cell(text, printable(path), cell);
  auto [fixture, faults] = inspect_fixture_text(path, text);
  if (!faults.empty()) throw Error(join(faults, "\n"));
  Sources sources(root);
  for (size_t i = fixture.mutations.size() - cells.size(); i < fixture.mutations.size(); ++i) {
    const auto resolved = resolve(fixture.mutations[i], sources);
    if (const auto* problem = std::get_if<MutantProblem>(&resolved))
      throw Error("the new cell would be faulty: " + problem->message);
  }
  return {std::move(text), std::move(fixture)};
}

bool is_same_proof(const Mutation& a, const Mutation& b) {
  const auto identity = [](const Mutation& cell) {
    const Edit& edit = cell.edits.front();
    return std::tuple(cell.edits.size(), edit.file, edit.find, edit.replace, cell.expect_red, cell.command);
  };
  return identity(a) == identity(b);
}

}  // namespace

void with_clean_tree(const Project& project, Progress& progress, const std::function<void()>& work) {
  const Notify notify = [&](const std::string& message) { progress.notice(message); };
  TreeLock lock(project, notify);
  recover_dead_run(project, lock, notify);
  work();
}

fs::path choose_fixture(const fs::path& root, const std::string& target) {
  const std::vector<fs::path> all = discover_fixtures(root);
  if (all.empty())
    throw Error("there is no fixture below " + printable(root.string()) +
                "; start one with `reproof init`, or name one with --fixture");
  std::vector<fs::path> near = all;
  std::erase_if(near, [&](const fs::path& file) {
    return std::ranges::none_of(inspect_fixture(root, file).fixture.mutations, [&](const Mutation& cell) {
      return std::ranges::count(cell.edits, target, &Edit::file) != 0;
    });
  });
  if (near.empty()) near = all;
  if (near.size() == 1) return near.front();
  constexpr size_t longest_list = 400;
  throw Error("choose a fixture with --fixture: " +
              printable(shortened(join({near.begin(), near.end()}, ", "), longest_list)));
}

Fixture trial_fixture(const fs::path& root, const fs::path& fixture, const std::vector<NewCell>& cells) {
  Fixture trial = extended(root, fixture, cells).fixture;
  trial.mutations.erase(trial.mutations.begin(), trial.mutations.end() - std::ssize(cells));
  return trial;
}

void add_to_fixture(const fs::path& root, const fs::path& fixture, const NewCell& cell) {
  const auto [text, parsed] = extended(root, fixture, {cell});
  const std::vector<Mutation>& cells = parsed.mutations;
  const auto twin =
      std::ranges::find_if(cells, [&](const Mutation& old) { return is_same_proof(old, cells.back()); });
  if (&*twin != &cells.back())
    throw Error(printable(fmt::format("{} has this cell already, as \"{}\"", parsed.path, twin->name)));
  const fs::path real = fs::canonical(root / fixture);
  const fs::perms mode = fs::status(real).permissions();
  replace_file(real, text, Durability::Synced);
  fs::permissions(real, mode);
}

NextSteps next_steps(const fs::path& root, const fs::path& fixture) {
  const fs::path file = (root / fixture).lexically_normal().lexically_relative(root);
  const auto is_it = [&](const fs::path& other) { return other == file; };
  if (is_fixture_path(file) && !discover_files(root, is_it).empty())
    return {"reproof run", "reproof add FILE:LINE"};
  const std::string name = printable(shell_quote(fixture.string()));
  return {"reproof run " + name, "reproof add FILE:LINE --fixture " + name};
}

void create_fixture(const fs::path& root, const fs::path& fixture, const std::string& text) {
  const fs::path file = root / fixture;
  const std::string shown = printable(file.string());
  std::error_code reported_by_open;
  fs::create_directories(file.parent_path(), reported_by_open);
  const Descriptor created(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!created && errno == EEXIST)
    throw Error(fmt::format("{} exists, and is left as it is; `{}` adds a cell to it", shown,
                            next_steps(root, fixture).add));
  if (!created) throw_errno("cannot create " + shown);
  try {
    replace_file(file, text, Durability::Synced);
  } catch (const Error&) {
    fs::remove(file);
    throw;
  }
}

}  // namespace reproof::authoring
