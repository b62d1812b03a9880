#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <variant>
#include <vector>

#include "checks/transcript.hpp"
#include "mutator/edit/mutant.hpp"
#include "mutator/fixture/fixture.hpp"
#include "reports/result.hpp"
#include "runner/grading/timeouts.hpp"
#include "runner/plan/confinement.hpp"
#include "runner/plan/shard.hpp"
#include "support/files.hpp"

namespace reproof {

/// One way to build and run checks. Cells that share one share its baseline.
struct Suite {
  std::string build;
  std::string command;
  std::string junit;
  StatedLimits limits;
  std::uint64_t memory_mb = 0;
  Network network = Network::Unspecified;
  /// The fixture states that the build writes nowhere outside the project.
  bool has_no_outputs = false;
  bool is_confined = false;
  std::optional<ExploreSetting> explore;

  // Of the cells that may run:
  OutputQuery query;
  std::vector<std::shared_ptr<const Source>> targets;
  bool has_compiled_target = false;
  KilledBy killed_by = KilledBy::NamedCheck;
};

struct Cell {
  const Fixture* fixture = nullptr;
  const Mutation* mutation = nullptr;
  /// For its places. To write or show the mutant, ask the plan.
  std::variant<Mutant, MutantProblem> resolved;
  /// An index into the plan's suites, if there is a mutant.
  std::size_t suite = 0;
  /// A cell that is not selected runs only as a control.
  bool selected = true;
  /// `resolved` has only the first of very many splices, so that a plan stays small.
  bool is_abridged = false;

  [[nodiscard]] const Mutant* mutant() const { return std::get_if<Mutant>(&resolved); }
};

/// What a run will do. It points into the fixtures that it was made from.
struct Plan {
  std::vector<Suite> suites;
  std::vector<Cell> cells;
  /// Build folders outside the project; none lies in another.
  std::vector<fs::path> outputs;
  /// With `--suite-from`: the suite files that differ there, each changed to its text of that revision.
  std::vector<FileChange> substitutes;
  /// If the cells are those of one shard.
  std::optional<ShardRecord> shard;
  Confinement confinement;
  /// By the target of a written cell.
  std::map<std::string, scan::Includers> includers;

  struct SharedSources {
    explicit SharedSources(const fs::path& root) : sources(root) {}
    std::mutex mutex;
    Sources sources;
  };
  /// The targets as they were read.
  std::shared_ptr<SharedSources> targets;

  /// With every splice.
  [[nodiscard]] Mutant whole_mutant(const Cell& cell) const;
  /// That, and what makes sure that a build compiles it.
  [[nodiscard]] Mutant mutant_to_build(const Cell& cell) const;
  /// Adds to a `mutant_to_build` whose trial failed with this output. False if that blames none.
  bool add_blamed_includers(const Cell& cell, std::string_view output, Mutant& mutant) const;
  /// The files that are changed along with one of the cell's.
  [[nodiscard]] const scan::Includers& includers_of(const Cell& cell, const Source& source) const;

  /// The project, then `outputs`.
  [[nodiscard]] std::vector<fs::path> written_folders(const fs::path& root) const;
  [[nodiscard]] std::set<fs::path> target_paths(const fs::path& root) const;
  /// Whether a cell asks to be built in behind a switch.
  [[nodiscard]] bool has_switches() const;
  /// The fixtures, their targets and their suites' sources.
  [[nodiscard]] std::vector<std::string> essential_files() const;
};

struct PlanOptions {
  /// Names or ids. Empty: every cell.
  std::vector<std::string> only;
  /// Overrides the fixtures' `timeoutMs`.
  std::optional<std::chrono::milliseconds> timeout;
  /// The revision whose `suite` files run in place of today's.
  std::optional<std::string> suite_from;
  /// Only the cells of this shard.
  std::optional<Shard> shard;
  /// To balance the shards by.
  Timings timings;
  Confinement confinement;
};

/// Resolves anchors and groups cells by suite. Throws on a bad pattern, output folder or selection.
Plan make_plan(const fs::path& root, const std::vector<Fixture>& fixtures, const PlanOptions& options);

/// Whether one of the words of `--only` is its name or id.
bool is_named(const Mutation& mutation, std::span<const std::string> only);

/// Throws for a word that names none of them.
void require_names(std::span<const std::string> only, const std::vector<const Mutation*>& mutations);

}  // namespace reproof
