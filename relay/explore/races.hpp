#pragma once

#include <vector>

#include "relay/explore/schedule.hpp"

namespace reproof::explore {

/// Two steps of different clients that conflict, with nothing known to lie between them.
struct Race {
  size_t first = 0;
  size_t second = 0;
  /// The steps after `first` that are not known to follow from it, up to and including `second`.
  std::vector<size_t> ahead;
  /// Those of them that `second` is known to follow from, and itself.
  std::vector<size_t> needed;
  /// Those of them that follow from none of the others.
  std::vector<size_t> initials;
};

/// The races whose second step is at `from` or later. A test may order its clients in ways that no request
/// shows, so some of them cannot be reversed.
std::vector<Race> races_of(const Trace& trace, size_t from = 0);

}  // namespace reproof::explore
