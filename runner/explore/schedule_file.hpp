#pragma once
// The JSON of a finding's schedule. docs/explore.md describes it.

#include <string>

#include "relay/explore/exploration.hpp"

namespace reproof::explore {

std::string write_schedule(const Finding& finding);

/// Throws an Error that opens with `name`.
Reproduction read_schedule(const std::string& text, const std::string& name);

}  // namespace reproof::explore
