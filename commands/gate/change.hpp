#pragma once

#include "commands/gate/proof_changes.hpp"
#include "project/git/repository.hpp"
#include "reports/result.hpp"

namespace reproof {

/// The three-dot diff of a gate.
struct Change {
  /// The merge base.
  std::string base;
  std::set<std::string> files;
};

/// With no `head` commit, from where HEAD left `base` to the work tree.
Change read_change(const Repository& repository, const std::string& base,
                   const std::optional<std::string>& head);

/// A project's fixtures on both sides of a change.
struct FixtureSides {
  std::vector<Fixture> head;
  std::vector<Fixture> base;
  /// Why head's fixtures are malformed or dangling, a sentence each. Unusable ones are not in `head`.
  std::vector<std::string> faults;
  std::vector<ProofChange> proof_changes;
  std::vector<DroppedProof> dropped;
};

/// Head's come from the files below `root`. Base's come from git, with no checkout.
FixtureSides read_fixture_sides(const Repository& repository, const fs::path& root, const Change& change,
                                const FixtureDefaults& defaults);

/// A `progressPattern` that does not compile makes a fixture unusable too.
void add_pattern_fault(FixtureInspection& inspection);

/// The name of a file below `root` once links are resolved.
std::string real_name_in(const fs::path& root, const std::string& file);

}  // namespace reproof
