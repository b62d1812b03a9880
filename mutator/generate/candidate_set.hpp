#pragma once

#include <functional>
#include <mutex>
#include <tuple>

#include "mutator/candidate.hpp"

namespace reproof::scan {

/// What each file offers, over all the builds that hold it.
class CandidateSet {
 public:
  /// Whether these lines of a file, which count from 1, are to be scanned.
  using LineFilter = std::function<bool(const std::string& file, std::size_t first, std::size_t last)>;

  explicit CandidateSet(LineFilter is_wanted) : is_wanted_(std::move(is_wanted)) {}

  /// Thread-safe. `line_at` gives the line of an offset.
  void add(const Source& source, Findings findings, const std::function<std::size_t(std::size_t)>& line_at);

  std::vector<Candidate> candidates;
  /// By file and offset: the line, and the reason.
  std::map<std::pair<const Source*, std::size_t>, std::pair<std::size_t, std::string_view>> skipped;

 private:
  LineFilter is_wanted_;
  std::mutex mutex_;
  std::map<std::tuple<const Source*, Range, std::size_t, std::string_view>, std::size_t> places_;
};

}  // namespace reproof::scan
