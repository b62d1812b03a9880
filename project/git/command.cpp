#include "project/git/command.hpp"

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof {

Command git_command(const fs::path& folder, const std::vector<std::string>& arguments) {
  Command command{.argv = {"git", "--no-optional-locks", "--literal-pathspecs", "-c",
                           "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"},
                  .directory = folder};
  command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  return command;
}

std::string checked_output(const Command& git) {
  Captured result = capture(git);
  if (result.status.success()) return std::move(result.output);
  throw Error(fmt::format("git failed in {} ({}): {}", printable(git.directory.string()),
                          result.status.describe(), printable(replace_all(trim(result.errors), "\n", " "))));
}

std::optional<std::string> git_output(const Project& project, const std::vector<std::string>& arguments) {
  if (!project.git_dir || !find_program("git")) return std::nullopt;
  Captured result = capture(git_command(project.root, arguments));
  if (!result.status.success()) return std::nullopt;
  return std::move(result.output);
}

std::vector<std::string> git_entries(std::string_view output) {
  std::vector<std::string> entries;
  for (const std::string_view entry : split(output, '\0')) {
    if (!entry.empty()) entries.emplace_back(entry);
  }
  return entries;
}

}  // namespace reproof
