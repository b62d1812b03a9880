#include "cli/project_options.hpp"

#include "mutator/fixture/fixture.hpp"
#include "support/text.hpp"

namespace reproof::cli {

Option cwd_option() { return {"--cwd", "DIR", "The project's root (default: here)"}; }

Project chosen_project(const Arguments& arguments) {
  return open_project(arguments.text("--cwd").value_or("."));
}

std::vector<fs::path> chosen_fixtures(const Project& project, const std::vector<std::string>& named) {
  if (!named.empty()) return {named.begin(), named.end()};
  std::vector<fs::path> found = discover_fixtures(project.root);
  if (found.empty()) {
    throw Error("there is no *.mutations.json or mutations/*.json below " + printable(project.root.string()) +
                "; start one with `reproof init`, name one, or give the project's root with --cwd");
  }
  return found;
}

}  // namespace reproof::cli
