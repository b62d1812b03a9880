#include "runner/plan/controls.hpp"

#include <algorithm>

namespace reproof {

Evidence evidence_from(const Cell& control, const Cell& survivor) {
  if (control.mutant() == nullptr || survivor.mutant() == nullptr || control.fixture != survivor.fixture ||
      control.mutation->command != survivor.mutation->command ||
      control.mutation->build != survivor.mutation->build) {
    return Evidence::None;
  }
  // Any one of the control's edits may be what killed it, so each must lie where the survivor's do.
  Evidence evidence = control.is_abridged ? Evidence::ControlFile : Evidence::ControlLine;
  for (const FileChange& change : control.mutant()->changes) {
    const auto& changes = survivor.mutant()->changes;
    const auto same_file = std::ranges::find(changes, change.source, &FileChange::source);
    if (same_file == changes.end()) return Evidence::None;
    for (const Splice& splice : change.splices) {
      const auto covers = [&](const Splice& other) {
        return other.first_line <= splice.first_line && splice.last_line <= other.last_line;
      };
      if (std::ranges::none_of(same_file->splices, covers)) evidence = Evidence::ControlFile;
    }
  }
  return evidence;
}

}  // namespace reproof
