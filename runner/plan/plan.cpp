#include "runner/plan/plan.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "mutator/fixture/suite_files.hpp"
#include "mutator/languages/languages.hpp"
#include "project/file_kinds.hpp"
#include "runner/plan/controls.hpp"
#include "runner/plan/sharding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

auto identity_of(const Suite& suite) {
  return std::tuple(suite.build, suite.command, suite.junit, suite.limits.test, suite.limits.build,
                    suite.memory_mb, suite.network, suite.has_no_outputs, suite.query.progress_pattern,
                    suite.killed_by, suite.explore ? suite.explore->identity() : "");
}

/// A confined suite never moves to the host's network by itself.
Network network_of(const Fixture& fixture, const Confinement& confinement) {
  if (confinement.host_network) return Network::Host;
  return confinement.is_on && fixture.network == Network::Unspecified ? Network::Private : fixture.network;
}

Suite suite_of(const Cell& cell, const PlanOptions& options) {
  const Fixture& fixture = *cell.fixture;
  return {
      .build = cell.mutation->build,
      .command = cell.mutation->command,
      .junit = fixture.junit,
      .limits = {.test = options.timeout ? options.timeout : fixture.timeout, .build = fixture.build_timeout},
      .memory_mb =
          options.confinement.memory_mb > 0 ? options.confinement.memory_mb : fixture.memory_mb.value_or(0),
      .network = network_of(fixture, options.confinement),
      .has_no_outputs = fixture.outputs && fixture.outputs->empty(),
      .is_confined = options.confinement.is_on,
      .explore = fixture.explore,
      .query = {.progress_pattern = fixture.progress_pattern},
      .killed_by = cell.mutation->killed_by};
}

template <class T>
void remove_repeats(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

void group_by_suite(Plan& plan, const PlanOptions& options) {
  std::map<decltype(identity_of(Suite())), std::size_t> known;
  std::set<std::pair<std::size_t, const Source*>> known_targets;
  for (Cell& cell : plan.cells) {
    if (cell.mutant() == nullptr) continue;
    Suite fresh = suite_of(cell, options);
    const auto [entry, is_new] = known.try_emplace(identity_of(fresh), plan.suites.size());
    if (is_new) plan.suites.push_back(std::move(fresh));
    cell.suite = entry->second;

    Suite& suite = plan.suites[cell.suite];
    if (suite.killed_by == KilledBy::NamedCheck) suite.query.labels.push_back(cell.mutation->expect_red);
    if (!cell.mutation->completion_marker.empty())
      suite.query.completion_markers.push_back(cell.mutation->completion_marker);
    for (const FileChange& change : cell.mutant()->changes) {
      if (!known_targets.emplace(cell.suite, change.source.get()).second) continue;
      suite.targets.push_back(change.source);
      std::ranges::copy(plan.includers_of(cell, *change.source), std::back_inserter(suite.targets));
      suite.has_compiled_target = suite.has_compiled_target || is_compiled_source(change.source->file);
    }
  }
  for (Suite& suite : plan.suites) {
    remove_repeats(suite.query.labels);
    remove_repeats(suite.query.completion_markers);
    remove_repeats(suite.targets);
  }
}

Cell planned_cell(const Fixture& fixture, const Mutation& mutation, Sources& sources) {
  constexpr std::size_t most_splices = 100;
  Cell cell{&fixture, &mutation, resolve(mutation, sources)};
  if (auto* mutant = std::get_if<Mutant>(&cell.resolved)) {
    for (FileChange& change : mutant->changes) {
      if (change.splices.size() <= most_splices) continue;
      change.splices.resize(most_splices);
      change.splices.shrink_to_fit();
      cell.is_abridged = true;
    }
  }
  return cell;
}

/// A build that does not track a header would run the suite without its mutant, or with it in some units
/// only.
void find_includers_of_written_cells(const fs::path& root, Plan& plan) {
  for (const scan::Language* language : scan::all_languages()) {
    std::set<std::string> files;
    for (const Cell& cell : plan.cells) {
      if (cell.mutant() == nullptr || cell.mutation->expression) continue;
      for (const FileChange& change : cell.mutant()->changes) {
        if (language->owns(change.source->file)) files.insert(change.source->file);
      }
    }
    try {
      plan.includers.merge(
          language->includers_of(root, plan.written_folders(root), files, plan.targets->sources));
    } catch (const Error&) {
      continue;  // The run needs no compile database. If a probe does, it names the fault.
    }
  }
}

/// Keeps the named cells, and those that could serve as their controls.
void select(std::vector<Cell>& cells, const std::vector<std::string>& only) {
  std::vector<const Mutation*> all;
  std::vector<Cell> chosen;
  for (Cell& cell : cells) {
    all.push_back(cell.mutation);
    cell.selected = is_named(*cell.mutation, only);
    if (cell.selected) chosen.push_back(cell);
  }
  require_names(only, all);
  std::erase_if(cells, [&](const Cell& cell) {
    return !cell.selected && std::ranges::all_of(chosen, [&](const Cell& survivor) {
      return evidence_from(cell, survivor) == Evidence::None;
    });
  });
}

fs::path resolve_output(const fs::path& root, const Fixture& fixture, const std::string& written) {
  const char* home = std::getenv("HOME");
  const bool from_home = written.starts_with("~/") && home != nullptr;
  fs::path folder = fs::weakly_canonical(from_home ? fs::path(home) / written.substr(2) : root / written);
  if (!folder.has_filename()) folder = folder.parent_path();
  if (folder != root && is_within(root, folder)) {
    throw Error(fixture.path + ": the output folder " + written +
                " holds the project; name the build folder itself");
  }
  if (fs::exists(folder) && !fs::is_directory(folder))
    throw Error(fixture.path + ": the output " + written + " is not a folder");
  return folder;
}

std::vector<fs::path> outside_outputs(const fs::path& root, const std::vector<Fixture>& fixtures) {
  std::set<fs::path> all;
  for (const Fixture& fixture : fixtures) {
    for (const std::string& written : fixture.outputs.value_or(std::vector<std::string>())) {
      all.insert(resolve_output(root, fixture, written));
    }
  }
  std::vector<fs::path> outermost;
  for (const fs::path& folder : all) {
    if (!is_within(folder, root) && (outermost.empty() || !is_within(folder, outermost.back())))
      outermost.push_back(folder);
  }
  return outermost;
}

void validate_pattern(const Fixture& fixture) {
  try {
    if (fixture.progress_pattern) validate_progress_pattern(*fixture.progress_pattern);
  } catch (const Error& error) {
    throw Error((fixture.path.empty() ? "--progress-pattern" : fixture.path) + ": " + error.what());
  }
}

/// The file is deleted before each run. One that a killed suite left before its first element may go too.
void validate_results_file(const fs::path& root, const Fixture& fixture) {
  if (fixture.junit.empty() || !fs::is_regular_file(root / fixture.junit)) return;
  const std::string text = try_read_file(root / fixture.junit).value_or("");
  const std::string_view body = trim(text);
  const bool is_unfinished = body.empty() || (body.starts_with("<?xml") && body.rfind('<') == 0);
  if (is_unfinished || contains(body, "<testsuite") || contains(body, "<testcase")) return;
  throw Error(fixture.path + ": \"junit\" names " + fixture.junit +
              ", which holds no JUnit results and would be deleted; correct the name, or remove the file");
}

void ease_written(std::span<FileChange> changes) {
  for (FileChange& change : changes) {
    if (const scan::Language* language = scan::language_of(change.source->file))
      language->ease_written(change);
  }
}

/// An old suite's files stand in for today's, and no mutant may edit them.
void drop_includers_in_suites(const std::vector<Fixture>& fixtures, Plan& plan) {
  for (const Fixture& fixture : fixtures) {
    for (const std::string& entry : fixture.suite) {
      for (auto& [file, includers] : plan.includers)
        std::erase_if(includers, [&](const auto& source) { return suite_entry_covers(entry, source->file); });
    }
  }
}

}  // namespace

Mutant Plan::whole_mutant(const Cell& cell) const {
  if (!cell.is_abridged) return *cell.mutant();
  const std::scoped_lock lock(targets->mutex);
  return std::get<Mutant>(resolve(*cell.mutation, targets->sources));
}

Mutant Plan::mutant_to_build(const Cell& cell) const {
  Mutant mutant = whole_mutant(cell);
  if (const auto& expression = cell.mutation->expression) {
    scan::language_of(*expression).ease_build(mutant, *expression);
  } else {
    for (const FileChange& change : cell.mutant()->changes) {
      const scan::Language* language = scan::language_of(change.source->file);
      if (language != nullptr && language->always_changes_includers())
        touch_files(includers_of(cell, *change.source), mutant);
    }
    ease_written(mutant.changes);
  }
  return mutant;
}

bool Plan::add_blamed_includers(const Cell& cell, std::string_view output, Mutant& mutant) const {
  const std::size_t own = mutant.changes.size();
  for (const FileChange& change : cell.mutant()->changes) {
    const scan::Language* language = scan::language_of(change.source->file);
    if (language != nullptr && language->blames_includers(output))
      touch_files(includers_of(cell, *change.source), mutant);
  }
  ease_written(std::span(mutant.changes).subspan(own));
  return mutant.changes.size() > own;
}

const scan::Includers& Plan::includers_of(const Cell& cell, const Source& source) const {
  static const scan::Includers none;
  if (cell.mutation->expression) return cell.mutation->expression->includers;
  const auto found = includers.find(source.file);
  return found != includers.end() ? found->second : none;
}

std::vector<fs::path> Plan::written_folders(const fs::path& root) const {
  std::vector<fs::path> folders = outputs;
  folders.insert(folders.begin(), root);
  return folders;
}

std::set<fs::path> Plan::target_paths(const fs::path& root) const {
  std::set<fs::path> paths;
  for (const Suite& suite : suites) {
    for (const auto& source : suite.targets) paths.insert(root / source->file);
  }
  return paths;
}

bool Plan::has_switches() const {
  return std::ranges::any_of(
      cells, [](const Cell& cell) { return cell.mutation->activation == Activation::Switch; });
}

std::vector<std::string> Plan::essential_files() const {
  std::set<fs::path> files = target_paths("");
  for (const Cell& cell : cells) {
    if (files.insert(cell.fixture->path).second)
      files.insert(cell.fixture->suite.begin(), cell.fixture->suite.end());
  }
  return {files.begin(), files.end()};
}

Plan make_plan(const fs::path& root, const std::vector<Fixture>& fixtures, const PlanOptions& options) {
  Plan plan{.outputs = outside_outputs(root, fixtures), .confinement = options.confinement};
  plan.targets = std::make_shared<Plan::SharedSources>(root);
  for (const Fixture& fixture : fixtures) {
    validate_pattern(fixture);
    validate_results_file(root, fixture);
    for (const Mutation& mutation : fixture.mutations)
      plan.cells.push_back(planned_cell(fixture, mutation, plan.targets->sources));
  }
  if (!options.only.empty()) select(plan.cells, options.only);
  if (options.shard) plan.shard = keep_shard(plan.cells, *options.shard, options.timings);
  find_includers_of_written_cells(root, plan);
  if (options.suite_from) drop_includers_in_suites(fixtures, plan);
  group_by_suite(plan, options);
  return plan;
}

bool is_named(const Mutation& mutation, std::span<const std::string> only) {
  return std::ranges::count(only, mutation.name) + std::ranges::count(only, mutation.id) > 0;
}

void require_names(std::span<const std::string> only, const std::vector<const Mutation*>& mutations) {
  for (const std::string& word : only) {
    if (std::ranges::any_of(mutations, [&](const Mutation* one) { return is_named(*one, {&word, 1}); }))
      continue;
    std::vector<std::string> names;
    names.reserve(mutations.size());
    for (const Mutation* mutation : mutations) names.push_back(mutation->name);
    throw Error("--only: no cell has the name or id \"" + word + "\"; the nearest name is \"" +
                nearest(word, names).value_or("") + "\"");
  }
}

}  // namespace reproof
