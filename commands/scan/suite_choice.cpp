#include "commands/scan/suite_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/scan/scope.hpp"
#include "mutator/languages/c/compile_database.hpp"
#include "mutator/languages/c/language.hpp"
#include "mutator/languages/languages.hpp"
#include "project/toolchains/cmake_build.hpp"
#include "project/toolchains/scan_suite.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr const char* advice_on_database =
    "; configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or name its folder with -p";

std::optional<fs::path> locate_database(const Project& project, const ScanOptions& options) {
  if (!options.build_dir) return scan::find_compile_database(project.root);
  const fs::path given = project.root / *options.build_dir;
  const fs::path file = fs::is_regular_file(given) ? given : given / "compile_commands.json";
  if (!fs::is_regular_file(file))
    throw Error("there is no " + file.lexically_normal().string() + advice_on_database);
  return fs::canonical(file);
}

ScanSuite compiled_suite(const Project& project, const fs::path& build_dir, const ScanOptions& options) {
  if (!fs::exists(build_dir / "CMakeCache.txt") && !options.only_list && (!options.build || !options.command))
    throw Error(build_dir.string() +
                " is not a CMake build folder, so say how to build and test with --build and --command");
  const fs::path shown =
      is_within(build_dir, project.root) ? build_dir.lexically_relative(project.root) : build_dir;
  return {options.build ? "" : fmt::format("{} -j {}", cmake_build_line(build_dir, shown), options.run.jobs),
          "ctest --test-dir " + shell_quote(shown.string()) + " --output-on-failure --no-tests=error"};
}

std::string joined(const std::vector<ScanSuite>& suites, std::string ScanSuite::* line) {
  std::vector<std::string> lines;
  for (const ScanSuite& suite : suites) {
    if (!(suite.*line).empty()) lines.push_back(suite.*line);
  }
  return join(lines, " && ");
}

}  // namespace

SuiteChoice choose_suite(const Project& project, const ScanOptions& options) {
  SuiteChoice choice{.compile_database = locate_database(project, options)};
  const fs::path build_dir = choice.compile_database.value_or("").parent_path();
  const Scope scope = scope_of(project, options.paths, options.exclusions, build_dir);
  choice.files = scope.files;
  for (const std::string& glob : scope.unused_exclusions)
    choice.notices.push_back("--exclude " + shell_quote(printable(glob)) + " matches no source file");
  if (!scope.left_out.empty() && !options.since && !options.unkilled) {
    choice.notices.push_back(
        "taken for settings, tests, generated or side code, and scanned only if named: " +
        shortened(printable(join(scope.left_out, ", ")), 300));
  }
  const auto is_read = [](const std::string& file) { return scan::language_of(file) != nullptr; };
  if (!choice.files.empty() && std::ranges::none_of(choice.files, is_read))
    throw Error("scan knows a language by its extension, and has none for " +
                printable(choice.files.front()));
  const auto has_files = [&](const scan::Language* language) {
    return std::ranges::any_of(choice.files, [&](const std::string& file) { return language->owns(file); });
  };
  const scan::Language* compiled = &scan::c_language();
  const bool has_other_files = std::ranges::any_of(
      scan::all_languages(),
      [&](const scan::Language* language) { return language != compiled && has_files(language); });

  std::vector<ScanSuite> suites;
  std::set<const scan::Language*> tested;
  if (choice.compile_database && (has_files(compiled) || !has_other_files)) {
    // With other flags, other code is compiled.
    if (const std::string changed = refresh_cmake_folder(project, build_dir); !changed.empty())
      choice.notices.push_back("ran CMake again, since " + printable(changed) + " has changed");
    suites.push_back(compiled_suite(project, build_dir, options));
    tested.insert(compiled);
    if (!is_within(build_dir, project.root) && !is_within(project.root, build_dir))
      choice.fixture.outputs = {build_dir.string()};
  }
  // Beside compiled code, a stray script or test is not the project's own.
  const bool is_compiled =
      has_files(compiled) && (choice.compile_database || fs::exists(project.root / "CMakeLists.txt"));
  for (const scan::Language* language : scan::all_languages()) {
    if (language == compiled || !has_files(language)) continue;
    const auto suite = detect_scan_suite(project.root, language->name());
    const bool is_named =
        std::ranges::any_of(options.paths, [&](const std::string& path) { return language->owns(path); });
    if (is_compiled && !is_named && !(suite && suite->is_declared)) continue;
    if (suite) suites.push_back(*suite);
    if (suite || options.command || options.only_list) tested.insert(language);
  }
  if (tested.empty() && (has_files(compiled) || !has_other_files)) {
    throw Error(
        "there is no compile_commands.json in or below " + project.root.string() + advice_on_database +
        (has_files(compiled) ? "" : ". There is no source of another language that scan reads, either"));
  }
  if (tested.empty())
    throw Error("found no tests in " + project.root.string() +
                "; give the line that runs them with --command");

  std::erase_if(choice.files, [&](const std::string& file) {
    const scan::Language* language = scan::language_of(file);
    const bool is_untested = language != nullptr && !tested.contains(language);
    if (is_untested) choice.untested.push_back(file);
    return is_untested;
  });
  choice.build = options.build.value_or(joined(suites, &ScanSuite::build));
  choice.command = options.command.value_or(joined(suites, &ScanSuite::command));
  if (options.command && trim(choice.command).empty())
    throw Error("--command is empty; give the line that runs the suite");
  return choice;
}

}  // namespace reproof
