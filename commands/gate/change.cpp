#include "commands/gate/change.hpp"

#include <algorithm>

#include "checks/transcript.hpp"
#include "commands/gate/proof_changes.hpp"
#include "commands/gate/selection.hpp"
#include "mutator/edit/mutant.hpp"
#include "mutator/fixture/suite_files.hpp"
#include "project/scratch.hpp"
#include "support/hash.hpp"
#include "support/quoting.hpp"

namespace reproof {
namespace {

std::vector<FixtureInspection> inspect_at(const Repository& repository, const std::string& commit,
                                          const std::vector<std::string>& files,
                                          const FixtureDefaults& defaults) {
  std::vector<FixtureInspection> inspections;
  if (files.empty()) return inspections;
  const Scratch copies({repository.project().top});
  const fs::path root = copies.path() / "fixtures";
  for (const auto& [file, bytes] : repository.read_files(commit, files)) {
    write_file(root / file, bytes);
    inspections.push_back(inspect_fixture(root, file, defaults));
  }
  return inspections;
}

std::optional<std::string> digest_of_mutant(const Mutation& cell, Sources& sources) {
  const auto resolved = resolve(cell, sources);
  const auto* mutant = std::get_if<Mutant>(&resolved);
  if (mutant == nullptr) return std::nullopt;
  std::string digest;
  for (const FileChange& change : mutant->changes)
    digest += sha256_of_fields({change.source->file, mutated_bytes(change)});
  return digest;
}

}  // namespace

void add_pattern_fault(FixtureInspection& inspection) {
  const Fixture& fixture = inspection.fixture;
  try {
    if (fixture.progress_pattern) validate_progress_pattern(*fixture.progress_pattern);
  } catch (const Error& error) {
    inspection.faults.push_back(located(fixture.progress_pattern_place, error.what()));
  }
}

std::string real_name_in(const fs::path& root, const std::string& file) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(root / file, unreadable);
  return unreadable ? file : real.lexically_relative(root).string();
}

Change read_change(const Repository& repository, const std::string& base,
                   const std::optional<std::string>& head) {
  const std::string tip = head ? *head : repository.resolve("HEAD", "--head");
  Change change{.base = repository.merge_base(repository.resolve(base, "--base"), tip)};
  change.files = repository.changed_files(change.base, tip);
  if (head) return change;
  for (const auto& [file, is_tracked] : repository.uncommitted_files()) change.files.insert(file);
  return change;
}

FixtureSides read_fixture_sides(const Repository& repository, const fs::path& root, const Change& change,
                                const FixtureDefaults& defaults) {
  const auto exists = [&](const std::string& file) {
    std::error_code unreadable;
    return fs::exists(root / file, unreadable);
  };
  FixtureSides sides;
  std::set<std::string> changed;
  std::ranges::copy_if(change.files, std::inserter(changed, changed.end()), is_fixture_path);
  std::set<std::string> unusable;
  std::vector<Fixture> after;
  for (const fs::path& file : discover_fixtures(root)) {
    FixtureInspection inspection = inspect_fixture(root, file, defaults);
    add_pattern_fault(inspection);
    Fixture& fixture = inspection.fixture;
    std::ranges::copy(inspection.faults, std::back_inserter(sides.faults));
    if (!inspection.faults.empty()) {
      unusable.insert(fixture.path);
      continue;
    }
    std::ranges::move(cell_faults(fixture, exists), std::back_inserter(sides.faults));
    if (fs::is_symlink(root / file) && change.files.contains(real_name_in(root, file))) changed.insert(file);
    (changed.contains(fixture.path) ? after : sides.base).push_back(fixture);
    sides.head.push_back(std::move(fixture));
  }

  std::vector<Fixture> before;
  for (auto& [fixture, faults] :
       inspect_at(repository, change.base, {changed.begin(), changed.end()}, defaults)) {
    if (faults.empty()) sides.base.push_back(fixture);
    // What a malformed fixture still holds is not known.
    if (!unusable.contains(fixture.path)) before.push_back(std::move(fixture));
  }
  Sources sources(root);
  const auto files_of = [&](const std::string& entry) {
    std::vector<std::string> files = expand_suite_globs(root, {entry});
    std::erase_if(files, std::not_fn(exists));
    return files;
  };
  ProofComparison comparison = compare_proofs(
      before, after, {[&](const Mutation& cell) { return digest_of_mutant(cell, sources); }, files_of});
  sides.proof_changes = std::move(comparison.changes);
  sides.dropped = std::move(comparison.dropped);
  return sides;
}

}  // namespace reproof
