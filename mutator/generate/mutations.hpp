#pragma once

#include "mutator/edit/mutant.hpp"

namespace reproof::scan {

/// Gives each wanted candidate a unique anchor, and an id that does not depend on its line. The result is in
/// order of file and offset.
std::vector<Mutation> to_mutations(std::vector<Candidate> candidates, Sources& sources,
                                   Activation activation);

/// Keeps `count` of them. The choice depends on the ids and the seed alone.
void sample(std::vector<Mutation>& mutations, std::size_t count, long long seed);

}  // namespace reproof::scan
