#include "commands/regress/defaults.hpp"

#include <algorithm>
#include <map>

#include "mutator/fixture/fixture.hpp"
#include "mutator/fixture/suite_files.hpp"
#include "project/file_kinds.hpp"
#include "project/git/repository.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::regress {
namespace {

bool is_in_suite(const Fixture& fixture, const std::string& file) {
  return std::ranges::any_of(fixture.suite,
                             [&](const std::string& entry) { return suite_entry_covers(entry, file); });
}

/// The one that has a cell for the check, or else whose suite has changed, or else any, if all of those run
/// the same lines.
void take_lines(const std::vector<Fixture>& fixtures, const std::set<std::string>& changed, Request& request,
                Progress& progress) {
  using Lines = std::pair<std::string, std::string>;
  std::map<int, std::map<Lines, const Fixture*>> by_fit;
  for (const Fixture& fixture : fixtures) {
    const bool is_touched =
        std::ranges::any_of(changed, [&](const std::string& file) { return is_in_suite(fixture, file); });
    if (fixture.mutations.empty() && !fixture.command.empty())
      by_fit[is_touched ? 1 : 0].try_emplace({fixture.command, fixture.build}, &fixture);
    for (const Mutation& cell : fixture.mutations) {
      const int fit = cell.expect_red == request.claim.expect_red ? 2 : is_touched ? 1 : 0;
      if (!cell.command.empty()) by_fit[fit].try_emplace({cell.command, cell.build}, &fixture);
    }
  }
  if (by_fit.empty())
    throw Error("no fixture has a command, so give the line that runs the suite with --command");
  const auto& best = by_fit.rbegin()->second;
  if (best.size() > 1) {
    std::vector<std::string> commands;
    commands.reserve(best.size());
    for (const auto& [lines, fixture] : best) commands.push_back("`" + lines.first + "` in " + fixture->path);
    throw Error("the fixtures run several suites, so choose one with --command: " +
                printable(join(commands, ", ")));
  }
  const auto& [lines, fixture] = *best.begin();
  request.command = lines.first;
  if (request.build.empty()) request.build = lines.second;
  if (request.setup.empty()) request.setup = fixture->setup;
  if (request.results.empty()) request.results = fixture->junit;
  progress.notice("the command, from " + fixture->path + ": " + request.command);
}

}  // namespace

Request with_defaults(const Project& project, Request request, Progress& progress) {
  if (!request.command.empty() && !request.test_files.empty()) return request;
  const Repository repository(project);
  const std::set<std::string> changed = repository.changed_files(repository.resolve(request.base, "--base"),
                                                                 repository.resolve(request.head, "--head"));
  std::vector<Fixture> fixtures;
  for (const fs::path& file : discover_fixtures(project.root))
    fixtures.push_back(inspect_fixture(project.root, file).fixture);
  if (request.command.empty()) take_lines(fixtures, changed, request, progress);
  if (!request.test_files.empty()) return request;

  // A file that a cell breaks is code under test, even if it holds tests too. It may hold the fix.
  std::set<std::string> targets;
  for (const Fixture& fixture : fixtures) {
    for (const Mutation& cell : fixture.mutations) {
      for (const Edit& edit : cell.edits) targets.insert(edit.file);
    }
  }
  std::ranges::copy_if(changed, std::back_inserter(request.test_files), [&](const std::string& file) {
    const auto covers_it = [&](const Fixture& fixture) { return is_in_suite(fixture, file); };
    return !targets.contains(file) && (is_test_file(file) || std::ranges::any_of(fixtures, covers_it));
  });
  if (request.test_files.empty())
    throw Error("no test file differs between --base and --head, so name the new test's files with --tests");
  progress.notice("the tests, from the change: " + shortened(join(request.test_files, ", "), 400));
  return request;
}

}  // namespace reproof::regress
