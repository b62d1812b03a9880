#include "commands/scan/scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "commands/scan/accepted_findings.hpp"
#include "commands/scan/changed_macros.hpp"
#include "commands/scan/guards.hpp"
#include "commands/scan/killers.hpp"
#include "commands/scan/suite_choice.hpp"
#include "mutator/generate/mutations.hpp"
#include "mutator/languages/c/compile_database.hpp"
#include "mutator/languages/languages.hpp"
#include "project/file_kinds.hpp"
#include "project/git/changed_lines.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

/// All that the chosen files offer, before any mutant is left out.
struct Generated {
  std::vector<Mutation> mutations;
  std::vector<SkippedPlace> skipped;
  ScanCoverage coverage;
};

bool leaves_out_mutants(const ScanOptions& options) {
  return options.since || options.unkilled || options.sample || !options.run.plan.only.empty() ||
         options.run.plan.shard;
}

/// Fills `made.mutations`, and notes the twins of each. Those on unchanged lines count too.
void add_mutations(std::vector<scan::Candidate> candidates, Sources& sources, Activation activation,
                   Generated& made) {
  const auto likeness = [](const scan::Candidate& one) {
    return std::tuple(one.source->file, one.function, one.operator_name, one.flat_original);
  };
  std::map<std::tuple<std::string, std::string, std::string_view, std::string>, std::size_t> twins;
  for (const scan::Candidate& candidate : candidates) ++twins[likeness(candidate)];
  made.mutations = scan::to_mutations(std::move(candidates), sources, activation);
  for (const Mutation& mutation : made.mutations)
    made.coverage.twins[mutation.id] = twins.at(likeness(*mutation.expression));
}

Generated generate(const Project& project, const SuiteChoice& suite, const ScanOptions& options,
                   Progress& progress) {
  const scan::OperatorChoice operators = scan::choose_operators(options.operators);
  std::vector<std::string> files = suite.files;
  if (options.unkilled)
    std::erase_if(files, [&](const std::string& file) { return !options.unkilled->contains(file); });
  std::optional<ChangedLines> changed;
  std::map<std::string, std::set<std::size_t>> macro_uses;
  if (options.since) {
    const bool has_macros =
        std::ranges::any_of(files, [](const std::string& file) { return is_c_family(file); });
    changed.emplace(Repository(project), *options.since, "--since", [&](const std::string& file) {
      return std::ranges::binary_search(files, file) || (has_macros && is_c_family(file));
    });
    if (has_macros) macro_uses = uses_of_changed_macros(project, *changed, files);
    std::erase_if(files,
                  [&](const std::string& file) { return !changed->has(file) && !macro_uses.contains(file); });
  }
  Sources sources(project.root);
  scan::CandidateSet found([&](const std::string& file, std::size_t first_line, std::size_t last_line) {
    if (!changed || changed->touches(file, first_line, last_line)) return true;
    const auto uses = macro_uses.find(file);
    return uses != macro_uses.end() &&
           uses->second.lower_bound(first_line) != uses->second.upper_bound(last_line);
  });
  progress.expect(1, 1);
  progress.started(0, "parsing " + counted(files.size(), "file"));
  std::vector<std::string> unseen;
  for (const scan::Language* language : scan::all_languages()) {
    scan::ParseRequest request{.project = project, .jobs = options.run.jobs, .command = suite.command};
    if (suite.compile_database) request.builds = {*suite.compile_database};
    for (const std::string& file : files) {
      if (language->owns(file)) request.files.push_back(sources.get(file));
    }
    if (request.files.empty()) continue;
    std::ranges::move(language->find_candidates(request, operators, sources, found),
                      std::back_inserter(unseen));
  }
  progress.finished(0, "done");
  Generated made;
  made.coverage.operators = options.operators;
  if (!leaves_out_mutants(options)) {
    made.coverage.whole_files = {files.begin(), files.end()};
    made.coverage.whole_paths = options.paths.empty() ? std::vector<std::string>{"."} : options.paths;
  }
  if (!unseen.empty()) {
    progress.notice(fmt::format("no unit of the compile database holds {}, so there is no mutant in: {}",
                                counted(unseen.size(), "file"), shortened(join(unseen, ", "), 300)));
    for (const std::string& file : unseen) {
      made.skipped.push_back({file, std::nullopt, "a file that is not compiled"});
      made.coverage.whole_files.erase(file);
    }
  }
  if (!suite.untested.empty()) {
    progress.notice(
        fmt::format("found no build or tests for the language of {}, so there is no mutant in: {}",
                    counted(suite.untested.size(), "file"), shortened(join(suite.untested, ", "), 300)));
    for (const std::string& file : suite.untested)
      made.skipped.push_back({file, std::nullopt, "a file of a language with no tests"});
  }
  for (const std::string& file : files) {
    if (scan::language_of(file) != nullptr) continue;
    made.skipped.push_back({file, std::nullopt, "a kind of file that scan does not read"});
    made.coverage.whole_files.erase(file);
  }
  for (const auto& [place, why] : found.skipped)
    made.skipped.push_back({place.first->file, why.first, std::string(why.second)});
  for (const scan::Candidate& candidate : found.candidates)
    made.coverage.mutated_lines[candidate.source->file].insert(candidate.line);
  add_mutations(std::move(found.candidates), sources, options.run.activation, made);
  return made;
}

void note_skipped(std::vector<SkippedPlace> places, ScanRecord& record) {
  std::ranges::sort(places, {},
                    [](const SkippedPlace& place) { return std::tie(place.file, place.line, place.reason); });
  for (const SkippedPlace& place : places) ++record.skipped[place.reason];
  record.skipped_places = std::move(places);
}

void keep_unkilled(std::vector<Mutation>& mutations, const UnkilledMutants& unkilled, Progress& progress) {
  std::erase_if(mutations, [&](const Mutation& mutation) {
    return !unkilled.at(mutation.edits.front().file).contains(mutation.id);
  });
  std::size_t wanted = 0;
  for (const auto& [file, ids] : unkilled) wanted += ids.size();
  if (mutations.size() == wanted) return;
  const std::string missing = fmt::format(
      "this scan lacks {} of the {} that the report left unkilled; their code has changed, or it had other "
      "paths or --operators",
      wanted - mutations.size(), counted(wanted, "mutant"));
  if (mutations.empty()) throw Error(missing);
  progress.notice(missing);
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
  AcceptedFindings accepted(project.root);
  const SuiteChoice commands = choose_suite(project, options);
  for (const std::string& notice : commands.notices) progress.notice(notice);
  ScanRecord record{.strategy = options.run.activation == Activation::Switch ? "schemata" : "rebuild",
                    .only_listed = options.only_list,
                    .only_changes = options.since || options.unkilled,
                    .min_score = options.min_score};
  std::map<std::string, GuardRecord> guards;
  ScanCoverage coverage;
  std::size_t unselected = 0;
  const auto load = [&] {
    std::vector<Fixture> fixtures{commands.fixture};
    std::vector<Mutation>& mutations = fixtures.front().mutations;
    Generated made = generate(project, commands, options, progress);
    mutations = std::move(made.mutations);
    coverage = std::move(made.coverage);
    guards = guards_of(mutations);
    if (options.exclusions.reports_unused_functions) {
      for (const std::string& glob : unused_function_globs(mutations, options.exclusions))
        progress.notice("--exclude-function " + shell_quote(printable(glob)) +
                        " matches no function with a mutant");
    }
    std::ranges::move(exclude_code(mutations, options.exclusions), std::back_inserter(made.skipped));
    note_skipped(std::move(made.skipped), record);
    if (options.unkilled) keep_unkilled(mutations, *options.unkilled, progress);
    const std::size_t candidates = mutations.size();
    select(mutations, options);
    unselected = candidates - mutations.size();
    for (Mutation& mutation : mutations) {
      mutation.build = commands.build;
      mutation.command = commands.command;
    }
    clock.begin(options.run.activation == Activation::Switch ? "build" : "mutants");
    return fixtures;
  };
  RunOptions run = options.run;
  run.plan.only.clear();
  KillerLog killers{.tries_every_test = options.rates_tests, .needs_command_order = options.emits_fixture};
  recall_hints(project, killers);
  run.killers = &killers;
  run.whole_suite = run.whole_suite || options.rates_tests;
  run.begin_phase = [&](const std::string& phase) { clock.begin(phase); };
  Scan result{options.only_list ? list_fixtures(project, load, run, progress)
                                : run_fixtures(project, load, run, progress),
              commands.fixture, project.root,
              commands.compile_database && scan::has_fatal_warnings(*commands.compile_database)};
  record.phase_ms = clock.totals();
  result.report.scan = std::move(record);
  if (unselected > 0) result.report.unselected = unselected;
  for (CellResult& cell : result.report.cells) {
    if (cell.origin) cell.origin->guard = guards.at(cell.id);
  }
  if (!options.only_list) keep_hints(project, killers, result.report);
  if (options.rates_tests && !options.only_list) add_killing_tests(result.report, killers, progress);
  accepted.apply(result.report, coverage);
  if (options.accepts) progress.notice(accepted.record(result.report, coverage, options.reason));
  return result;
}

}  // namespace reproof
