#pragma once
// A change cannot get rid of a finding by deleting or loosening its cell. It must retire the proof by name.

#include <set>

#include "commands/gate/proof_changes.hpp"

namespace reproof {

/// What the `Retires-Proof:` lines of commit messages name.
std::set<std::string> retired_in(std::string_view messages);

/// Makes `head` demand again each dropped kill that is not `retired` by its cell's name or id, or its
/// fixture's path. Returns the ids of those cells, and lists the retired ones in `changes`.
std::set<std::string> reinstate(std::span<const DroppedProof> dropped, const std::set<std::string>& retired,
                                std::vector<Fixture>& head, std::vector<ProofChange>& changes);

/// Ends the explanation of such a cell that is not killed.
std::string advice_on_dropped(const std::string& name);

}  // namespace reproof
