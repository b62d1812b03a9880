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
  std::function<bool(const std::string&)> exists;
};

/// How the proofs of `before` were dropped, weakened or redirected in `after`, in the order of `before`. A
/// cell that was added, moved or renamed, or whose anchor followed its code, is not listed.
std::vector<ProofChange> compare_proofs(std::span<const Fixture> before, std::span<const Fixture> after,
                                        const HeadSources& head);

}  // namespace reproof
