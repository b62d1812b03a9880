#pragma once
// Which function bodies a written change alters. The mutated file is parsed too, so no edit can reach beyond
// a body unseen.

#include "mutator/languages/outline/outlined_language.hpp"

namespace reproof::scan {

/// One body, in the outlines of a file and of its mutant.
struct ChangedBody {
  const Outline& original;
  Range range;
  const Outline& mutated;
  Range copy;
  std::size_t slot = 0;
};

/// Calls `use` with the bodies of each change that parses and alters nothing else.
void for_changed_bodies(const OutlinedLanguage& language, const ParseRequest& request,
                        const std::multimap<std::size_t, const FileChange*>& changes,
                        const std::function<void(const std::vector<ChangedBody>&)>& use);

/// The texts of the outline's `uses` that lie in `range`.
std::vector<std::string_view> uses_in(const Outline& outline, const Range& range);

}  // namespace reproof::scan
