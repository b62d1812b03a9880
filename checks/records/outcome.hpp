#pragma once

#include <cstddef>
#include <cstdint>

namespace reproof::output {

enum class Outcome { Passed, Failed, Skipped };

struct Tally {
  std::size_t passed = 0;
  std::size_t skipped = 0;
};

/// When a check may have run, in milliseconds since 1970.
struct Period {
  std::int64_t start = 0;
  std::int64_t end = INT64_MAX;
};

}  // namespace reproof::output
