#include <set>

#include "cli/commands.hpp"
#include "cli/grading.hpp"
#include "cli/project_options.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

std::vector<std::string> named_fixtures(const Arguments& arguments) {
  std::vector<std::string> files = arguments.all("fixtures");
  files.insert(files.end(), arguments.all("--config").begin(), arguments.all("--config").end());
  return files;
}

bool is_ad_hoc(const Arguments& arguments) {
  return arguments.has("--file") || arguments.has("--find") || arguments.has("--replace") ||
         arguments.has("--expect-red");
}

Fixture fixture_from_flags(const Arguments& arguments, const FixtureDefaults& defaults) {
  if (!named_fixtures(arguments).empty())
    throw Error("give either fixtures or one cell by --file and --find, not both");
  const auto required = [&](const std::string& name) {
    const auto value = arguments.text(name);
    if (!value)
      throw Error("a cell given by flags needs --file, --find, --replace, --expect-red and --command; " +
                  name + " is missing");
    return *value;
  };
  required("--command");
  return ad_hoc_fixture({required("--file"), required("--find"), required("--replace")},
                        required("--expect-red"), defaults);
}

std::vector<Fixture> load_fixtures(const Arguments& arguments, const Project& project) {
  const FixtureDefaults defaults{.command = arguments.text("--command").value_or(""),
                                 .build = arguments.text("--build").value_or(""),
                                 .progress_pattern = arguments.text("--progress-pattern"),
                                 .min_ticks = arguments.number("--min-ticks", 0, most_count)};
  if (is_ad_hoc(arguments)) return {fixture_from_flags(arguments, defaults)};

  std::vector<Fixture> fixtures;
  std::set<std::string> seen;
  for (const fs::path& file : chosen_fixtures(project, named_fixtures(arguments))) {
    Fixture fixture = load_fixture(project.root, file, defaults);
    if (seen.insert(fixture.path).second) fixtures.push_back(std::move(fixture));
  }
  return fixtures;
}

std::string rerun_line(const Arguments& arguments, const CellResult& cell) {
  std::string line = "reproof run";
  if (!cell.fixture.empty()) line += " " + shell_quote(cell.fixture) + " --only " + cell.id;
  return line +
         as_given(arguments, {"--cwd", "--isolation", "--timeout", "--repeat", "--file", "--find",
                              "--replace", "--expect-red", "--build", "--command", "--progress-pattern",
                              "--min-ticks", "--suite-from"}) +
         flag_as_given(arguments, "--no-probe") + flag_as_given(arguments, "--whole-suite");
}

ExitCode run(const Arguments& arguments) {
  if (arguments.has("--recover") && named_fixtures(arguments).empty() && !is_ad_hoc(arguments)) {
    return recover_project(arguments.text("--cwd").value_or("."), false);
  }
  RunOptions options = run_options(arguments);
  options.probe = !arguments.has("--no-probe");
  options.whole_suite = arguments.has("--whole-suite");
  options.plan.suite_from = arguments.text("--suite-from");
  const Project project = chosen_project(arguments);
  return grade_and_report(arguments, [&](Progress& progress) {
    Report report =
        run_fixtures(project, [&] { return load_fixtures(arguments, project); }, options, progress);
    for (CellResult& cell : report.cells) cell.rerun = rerun_line(arguments, cell);
    return report;
  });
}

}  // namespace

Subcommand run_command() {
  return {"run", "Grade the cells of fixtures",
          with_grading_options({
              {"fixtures", "FIXTURE", "Default: every *.mutations.json and mutations/*.json", true},
              {"--config", "FIXTURE", "Another way to name a fixture", true},
              {"--file", "FILE", "For one cell with no fixture: its target"},
              {"--find", "TEXT", "Its anchor"},
              {"--replace", "TEXT", "Its replacement"},
              {"--expect-red", "NAME", "The check that must go red"},
              {"--build", "LINE", "The build step, where a fixture has none"},
              {"--command", "LINE", "The suite's command, where a fixture has none"},
              {"--progress-pattern", "REGEX", "What counts as a mark, where a fixture does not say"},
              {"--min-ticks", "N", "The fewest marks of a green run, where a fixture does not say"},
              {"--suite-from", "REV", "Run the fixtures' suite files as they are in this revision"},
              {"--recover", "", "With no fixture: only recover from a killed run"},
              {"--no-probe", "", "Take only killed cells as evidence that code runs"},
              {"--whole-suite", "", "Give every cell its own build, and start the whole command for it"},
              {"--allow-dirty", "", "No effect: uncommitted work is always safe"},
          }),
          run};
}

}  // namespace reproof::cli
