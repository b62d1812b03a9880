#pragma once

#include <functional>
#include <span>

#include "mutator/fixture/fixture.hpp"
#include "reports/result.hpp"

namespace reproof {

/// What the comparison needs to know of the sources after the change.
struct HeadSources {
  /// A digest of the mutant that a cell makes. Nothing if its anchor is dead.
  std::function<std::optional<std::string>(const Mutation&)> mutant_of;
  /// The files that entries of a `suite` name.
  std::function<std::vector<std::string>(const std::string& entry)> files_of;
};

/// A cell that had to be KILLED before the change and still applies, and whose kill no fixture demands now.
struct DroppedProof {
  /// Its fixture before the change, without cells.
  std::shared_ptr<const Fixture> settings;
  /// As it is to run after the change.
  Mutation cell;
  /// The fixture that it belongs in now.
  std::string fixture;
  /// It is still there, and expects another verdict.
  bool is_kept = false;
};

struct ProofComparison {
  /// In the order of `before`. A cell that was added, moved or renamed, or whose anchor followed its code, is
  /// not listed.
  std::vector<ProofChange> changes;
  std::vector<DroppedProof> dropped;
};

/// How the proofs of `before` were dropped, weakened or redirected in `after`.
ProofComparison compare_proofs(std::span<const Fixture> before, std::span<const Fixture> after,
                               const HeadSources& head);

}  // namespace reproof
