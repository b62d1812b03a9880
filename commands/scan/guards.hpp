#pragma once

#include <map>
#include <string>
#include <vector>

#include "mutator/mutation.hpp"
#include "reports/result.hpp"

namespace reproof {

/// The guard of each generated mutation, by its id. They are in order of file and offset.
std::map<std::string, GuardRecord> guards_of(const std::vector<Mutation>& mutations);

}  // namespace reproof
