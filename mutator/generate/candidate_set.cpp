#include "mutator/generate/candidate_set.hpp"

namespace reproof::scan {

void CandidateSet::add(const Source& source, Findings findings,
                       const std::function<std::size_t(std::size_t)>& line_at) {
  const std::scoped_lock lock(mutex_);
  for (Candidate& candidate : findings.candidates) {
    candidate.is_wanted =
        is_wanted_(source.file, line_at(candidate.range.begin), line_at(candidate.range.end));
    const auto [known, is_new] = places_.try_emplace(
        {&source, candidate.range, candidate.token, candidate.operator_name}, candidates.size());
    if (is_new) {
      candidates.push_back(std::move(candidate));
    } else {
      reconcile(candidates[known->second], candidate);
    }
  }
  for (const auto& [offset, reason] : findings.skipped) {
    if (is_wanted_(source.file, line_at(offset), line_at(offset)))
      skipped.try_emplace({&source, offset}, line_at(offset), reason);
  }
}

}  // namespace reproof::scan
