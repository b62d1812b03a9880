// What every language needs to put its switches and probes in a file.
#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "mutator/generate/language.hpp"

namespace reproof::scan {

/// Where a file's text starts, after any byte order mark.
std::size_t text_start(std::string_view bytes);

/// The bytes that really change, without the context that both sides share.
Range changed_bytes(const Source& source, const Splice& splice);

void sort_outermost_first(std::vector<Insertion>& insertions);

/// `insertions` are sorted, and of one file.
FileChange with_insertions(const std::vector<Insertion>& insertions);

/// The slots that a failed build's output points at, as narrowly as it allows. None if it points at none.
std::set<std::size_t> slots_to_blame(const std::vector<Insertion>& insertions, std::string_view build_output);

}  // namespace reproof::scan
