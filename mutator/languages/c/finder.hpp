#pragma once

#include "mutator/candidate.hpp"
#include "mutator/generate/operators.hpp"
#include "mutator/languages/c/syntax.hpp"

namespace reproof::scan {

/// The mutations that the chosen operators make in one file. No two of them are the same program.
Findings find_candidates(const Syntax& syntax, const OperatorChoice& operators);

}  // namespace reproof::scan
