#include "commands/scan/scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "commands/scan/scope.hpp"
#include "mutator/generate/mutations.hpp"
#include "mutator/languages/c/compile_database.hpp"
#include "mutator/languages/languages.hpp"
#include "project/git/changed_lines.hpp"
#include "project/toolchains/cmake_build.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

fs::path locate_database(const Project& project, const ScanOptions& options) {
  constexpr const char* advice =
      "; configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or name its folder with -p";
  if (!options.build_dir) {
    if (const auto found = scan::find_compile_database(project.root)) return *found;
    throw Error("there is no compile_commands.json in or below " + project.root.string() + advice);
  }
  const fs::path given = project.root / *options.build_dir;
  const fs::path file = fs::is_regular_file(given) ? given : given / "compile_commands.json";
  if (!fs::is_regular_file(file)) throw Error("there is no " + file.lexically_normal().string() + advice);
  return fs::canonical(file);
}

/// A fixture with no cells, and the lines that its cells share.
struct SuiteCommands {
  Fixture fixture;
  std::string build;
  std::string command;
};

SuiteCommands suite_commands_for(const Project& project, const fs::path& build_dir,
                                 const ScanOptions& options) {
  const bool is_inside = is_within(build_dir, project.root);
  const bool is_cmake = fs::exists(build_dir / "CMakeCache.txt");
  if (!is_cmake && !options.only_list && (!options.build || !options.command)) {
    throw Error(build_dir.string() +
                " is not a CMake build folder, so say how to build and test with --build "
                "and --command");
  }
  const fs::path shown = is_inside ? build_dir.lexically_relative(project.root) : build_dir;
  const std::string folder = shell_quote(shown.string());
  SuiteCommands commands{
      .build = options.build ? *options.build
                             : fmt::format("{} -j {}", cmake_build_line(build_dir, shown), options.run.jobs),
      .command =
          options.command.value_or("ctest --test-dir " + folder + " --output-on-failure --no-tests=error")};
  if (trim(commands.command).empty()) throw Error("--command is empty; give the line that runs the suite");
  if (!is_inside && !is_within(project.root, build_dir)) commands.fixture.outputs = {build_dir.string()};
  return commands;
}

std::vector<Mutation> generate(const Project& project, const fs::path& database, const ScanOptions& options,
                               Progress& progress, ScanRecord& record) {
  std::vector<std::string> files = files_in_scope(project, options.paths, database.parent_path());
  std::optional<ChangedLines> changed;
  if (options.since) {
    changed.emplace(Repository(project), *options.since, "--since",
                    [&](const std::string& file) { return std::ranges::binary_search(files, file); });
    std::erase_if(files, [&](const std::string& file) { return !changed->has(file); });
  }
  Sources sources(project.root);
  scan::CandidateSet found([&](const std::string& file, std::size_t first_line, std::size_t last_line) {
    return !changed || changed->touches(file, first_line, last_line);
  });
  progress.expect(1, 1);
  progress.started(0, "parsing " + counted(files.size(), "file"));
  std::vector<std::string> unseen;
  for (const std::string& file : files) {
    if (scan::language_of(file) == nullptr) unseen.push_back(file);
  }
  for (const scan::Language* language : scan::all_languages()) {
    scan::ParseRequest request{.project = project, .builds = {database}, .jobs = options.run.jobs};
    for (const std::string& file : files) {
      if (language->owns(file)) request.files.push_back(sources.get(file));
    }
    std::ranges::move(language->find_candidates(request, options.operators, sources, found),
                      std::back_inserter(unseen));
  }
  progress.finished(0, "done");
  if (!unseen.empty()) {
    progress.notice(fmt::format("no unit of the compile database holds {}, so there is no mutant in: {}",
                                counted(unseen.size(), "file"), shortened(join(unseen, ", "), 300)));
    record.skipped["a file that is not compiled"] = unseen.size();
  }
  for (const auto& [place, reason] : found.skipped) ++record.skipped[std::string(reason)];
  return scan::to_mutations(std::move(found.candidates), sources, options.run.activation);
}

/// A generated cell needs no control, so the selection is made here and not in the plan.
void select(std::vector<Mutation>& mutations, const ScanOptions& options) {
  const std::vector<std::string>& only = options.run.plan.only;
  std::vector<const Mutation*> all;
  all.reserve(mutations.size());
  for (const Mutation& mutation : mutations) all.push_back(&mutation);
  require_names(only, all);
  std::erase_if(mutations,
                [&](const Mutation& mutation) { return !only.empty() && !is_named(mutation, only); });
  if (options.sample) scan::sample(mutations, static_cast<std::size_t>(*options.sample), options.seed);
}

/// Adds up the time of each phase.
class PhaseClock {
 public:
  void begin(const std::string& phase) {
    const auto now = std::chrono::steady_clock::now();
    spent_[std::exchange(phase_, phase)] += now - std::exchange(since_, now);
  }

  std::map<std::string, std::size_t> totals() {
    begin(phase_);
    std::map<std::string, std::size_t> milliseconds;
    for (const auto& [phase, time] : spent_)
      milliseconds[phase] = static_cast<std::size_t>(time / std::chrono::milliseconds(1));
    return milliseconds;
  }

 private:
  std::string phase_ = "parse";
  std::chrono::steady_clock::time_point since_ = std::chrono::steady_clock::now();
  std::map<std::string, std::chrono::nanoseconds> spent_;
};

}  // namespace

Scan scan_project(const Project& project, const ScanOptions& options, Progress& progress) {
  PhaseClock clock;
  const fs::path database = locate_database(project, options);
  const SuiteCommands commands = suite_commands_for(project, database.parent_path(), options);
  ScanRecord record{.strategy = options.run.activation == Activation::Switch ? "schemata" : "rebuild",
                    .only_listed = options.only_list,
                    .only_changes = options.since.has_value(),
                    .min_score = options.min_score};
  const auto load = [&] {
    std::vector<Fixture> fixtures{commands.fixture};
    std::vector<Mutation>& mutations = fixtures.front().mutations;
    mutations = generate(project, database, options, progress, record);
    select(mutations, options);
    for (Mutation& mutation : mutations) {
      mutation.build = commands.build;
      mutation.command = commands.command;
    }
    clock.begin(options.run.activation == Activation::Switch ? "build" : "mutants");
    return fixtures;
  };
  RunOptions run = options.run;
  run.plan.only.clear();
  run.begin_phase = [&](const std::string& phase) { clock.begin(phase); };
  Scan result{options.only_list ? list_fixtures(project, load, run, progress)
                                : run_fixtures(project, load, run, progress),
              commands.fixture, project.root, contains(read_file(database), "-Werror")};
  record.phase_ms = clock.totals();
  result.report.scan = std::move(record);
  return result;
}

}  // namespace reproof
