#include "mutator/candidate.hpp"

namespace reproof::scan {

void reconcile(Candidate& kept, const Candidate& other) {
  kept.in_constexpr = kept.in_constexpr || other.in_constexpr;
  kept.is_unique = kept.is_unique || other.is_unique;
  if (kept.differs_when != other.differs_when) kept.differs_when.clear();
}

}  // namespace reproof::scan
