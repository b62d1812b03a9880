#pragma once

#include "mutator/candidate.hpp"

namespace reproof::scan {

/// Gives each candidate a unique anchor, and an id that does not depend on its line. The result is in order
/// of file and offset.
std::vector<Mutation> to_mutations(std::vector<Candidate> candidates, Sources& sources);

/// Keeps `count` of them. The choice depends on the ids and the seed alone.
void sample(std::vector<Mutation>& mutations, std::size_t count, long long seed);

}  // namespace reproof::scan
