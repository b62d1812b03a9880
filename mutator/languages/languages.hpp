#pragma once

// A language is one folder here, and one row in languages.cpp. Insertions may be of several.

#include <span>

#include "mutator/generate/language.hpp"

namespace reproof::scan {

std::span<const Language* const> all_languages();

/// Null for a file of no language that can be parsed.
const Language* language_of(const fs::path& file);

inline const Language& language_of(const Candidate& candidate) {
  return *language_of(candidate.source->file);
}

/// See `Language::compiling_line`. Empty if no language has one.
std::string compiling_line(const std::string& command);

Mutant instrument_all(const std::vector<Insertion>& insertions, const fs::path& table, std::size_t slots);

/// The slots that a failed build's output points at. All of them if it names none.
std::set<std::size_t> blame_build(const std::vector<Insertion>& insertions, std::string_view build_output);

}  // namespace reproof::scan
