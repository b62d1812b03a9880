#include "commands/regress/regress.hpp"

#include <unistd.h>

#include <array>

#include "cli/commands.hpp"
#include "cli/grading.hpp"
#include "cli/output_files.hpp"
#include "cli/project_options.hpp"
#include "commands/regress/defaults.hpp"
#include "commands/regress/render.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

using namespace regress;

using RegressFormat = OutputFormat<Result>;

constexpr std::array regress_formats{
    RegressFormat{"--json", "Write the result as JSON", regress::render_json},
    RegressFormat{"--markdown", "Write it as Markdown, for a pull request", regress::render_markdown},
    RegressFormat{"--junit", "Write it as JUnit XML", regress::render_junit},
};

std::vector<Option> with_format_options(std::vector<Option> own) {
  for (const RegressFormat& format : regress_formats) own.push_back({format.flag, "FILE", format.help});
  return own;
}

std::string required(const Arguments& arguments, const std::string& name) {
  std::string value = arguments.text(name).value_or("");
  if (trim(value).empty()) throw Error("regress needs --base and --expect-red; " + name + " is missing");
  return value;
}

std::string project_path(const Project& project, const std::string& flag, const std::string& given) {
  const fs::path path = (project.root / given).lexically_normal();
  if (given.empty() || !is_within(path, project.top))
    throw Error(flag + ": \"" + given + "\" is not in the repository");
  return (path.has_filename() ? path : path.parent_path()).lexically_relative(project.root);
}

std::pair<std::string, std::string> halves(const std::string& flag, const std::string& form,
                                           const std::string& given) {
  const size_t equals = given.find('=');
  if (equals == 0 || equals == std::string::npos || trim(given.substr(equals + 1)).empty())
    throw Error(flag + " takes " + form + ", not \"" + given + "\"");
  return {given.substr(0, equals), given.substr(equals + 1)};
}

regress::Request request_from(const Arguments& arguments, const Project& project) {
  regress::Request request{.base = required(arguments, "--base"),
                           .head = arguments.text("--head").value_or("HEAD"),
                           .setup = arguments.text("--setup").value_or(""),
                           .build = arguments.text("--build").value_or(""),
                           .command = arguments.text("--command").value_or(""),
                           .claim = {required(arguments, "--expect-red"), arguments.all("--test-id")},
                           .explanations = arguments.all("--explain"),
                           .deadline = deadline_option(arguments)};
  if (arguments.has("--command") && trim(request.command).empty()) throw Error("--command is empty");
  for (const char* name : {"--tests", "paths"}) {
    for (const std::string& path : arguments.all(name))
      request.test_files.push_back(project_path(project, "--tests", path));
  }
  if (const auto file = arguments.text("--results"))
    request.results = project_path(project, "--results", *file);
  for (const std::string& explanation : request.explanations) halves("--explain", "ID=WHY", explanation);
  for (const auto& [flag, is_required] : {std::pair("--check", true), std::pair("--optional-check", false)}) {
    for (const std::string& given : arguments.all(flag)) {
      const auto [kind, command] = halves(flag, "KIND=CMD", given);
      request.checks.push_back({kind, command, is_required});
    }
  }
  if (const auto time = arguments.text("--timeout")) request.limits.test = parse_duration(*time, "--timeout");
  if (const auto time = arguments.text("--build-timeout"))
    request.limits.build = parse_duration(*time, "--build-timeout");
  return request;
}

ExitCode run_regression(const Arguments& arguments) {
  const Project project = chosen_project(arguments);
  const regress::Request request = request_from(arguments, project);
  const OutputFiles files(arguments, flags_of(regress_formats));

  catch_stop_signals();
  TerminalProgress progress(STDERR_FILENO, Terminal::of(STDERR_FILENO));
  const Result result = run_regress(project, with_defaults(project, request, progress), progress);
  progress.close();
  files.publish([&](const Terminal& terminal) { return render_text(result, terminal); },
                [&](std::size_t format) { return regress_formats.at(format).render(result); });
  die_of_stop_signal();
  return exit_code(result);
}

}  // namespace

Subcommand regress_command() {
  return {"regress", "Prove that a new test fails at base, for its stated reason, and passes at head",
          with_format_options({
              {"--base", "REV", "The revision with the defect"},
              {"--head", "REV", "The revision with the fix and its test (default: HEAD)"},
              {"--command", "LINE", "Runs the whole suite (default: a fixture's, with its build and setup)"},
              {"--setup", "LINE", "Runs first in each fresh checkout, to configure or install"},
              {"--build", "LINE", "Builds the suite"},
              {"--tests", "PATH",
               "A file or folder of head's tests, to copy onto base (default: the changed tests)", true},
              {"paths", "PATH", "More of them, as in --tests A B", true},
              {"--expect-red", "NAME", "The check or assertion that must fail at base"},
              {"--test-id", "ID", "A new test's id, if --expect-red names an assertion in it", true},
              {"--results", "FILE", "A JUnit XML file that the command writes, to read the tests from"},
              {"--explain", "ID=WHY", "Accept a removed or newly skipped test; * matches any text", true},
              {"--check", "KIND=CMD", "A further check that must pass at head", true},
              {"--optional-check", "KIND=CMD", "One that is reported but does not block", true},
              cwd_option(),
              {"--timeout", "TIME", "For one run of the suite or a check, as 700, 30s or 5m (default: 1h)"},
              {"--build-timeout", "TIME", "For each setup and build (default: 2h)"},
              {"--budget", "TIME", "Stop after this long"},
              {"--deadline", "EPOCH_MS", "Stop at this moment"},
          }),
          run_regression};
}

}  // namespace reproof::cli
