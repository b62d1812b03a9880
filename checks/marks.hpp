#pragma once
// How far a suite got: its marks and its completion markers.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checks/records/lines.hpp"
#include "checks/records/multi_string_finder.hpp"

namespace reproof::output {

class MarkCounter {
 public:
  /// Throws an Error if the pattern cannot be compiled.
  explicit MarkCounter(const std::optional<std::string>& pattern);
  ~MarkCounter();

  void add(const LinePiece& piece);
  size_t finish();

 private:
  class Pattern;

  /// Counts the matches that start before `limit`.
  void count(size_t limit, bool at_end);

  std::unique_ptr<Pattern> pattern_;
  std::string window_;
  size_t resume_at_ = 0;
  size_t marks_ = 0;
};

class MarkerFinder {
 public:
  explicit MarkerFinder(const std::vector<std::string>& markers);

  void add(const LinePiece& piece);
  /// The markers that appeared, cleaned and sorted.
  [[nodiscard]] std::vector<std::string> seen() const;

 private:
  MultiStringFinder markers_;
  std::vector<bool> seen_;
  size_t longest_ = 0;
  bool spans_lines_ = false;
  std::string recent_;
};

}  // namespace reproof::output
