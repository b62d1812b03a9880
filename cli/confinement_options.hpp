// The flags of the commands that run mutants which nobody has read.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "runner/plan/confinement.hpp"

namespace reproof::cli {

/// `own`, then the options that `confinement_of` reads.
std::vector<Option> with_confinement_options(std::vector<Option> own);

Confinement confinement_of(const Arguments& arguments);

/// To append to a shell line.
std::string confinement_as_given(const Arguments& arguments);

}  // namespace reproof::cli
