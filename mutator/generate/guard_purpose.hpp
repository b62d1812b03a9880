#pragma once
// What a guard seems to be for, going by its text in any language. It only ranks findings.

#include <string_view>

#include "mutator/candidate.hpp"

namespace reproof::scan {

/// `malloc`, `xstrdup`, `YAML_REALLOC`.
bool names_an_allocator(std::string_view name);

/// `ENOMEM`, `YAML_MEMORY_ERROR`, `bad_alloc`.
bool names_a_lack_of_memory(std::string_view name);

/// The condition allocates, or tests for null what was just allocated.
bool checks_an_allocation(const Candidate& condition);

/// The condition looks for an empty input, two that are the same or work that is done, and its branch gives a
/// plain result.
bool is_fast_path(const Candidate& condition);

}  // namespace reproof::scan
