#pragma once

#include <chrono>
#include <map>
#include <string>
#include <utility>

namespace reproof {

inline constexpr std::size_t most_shards = 100'000;

/// What an earlier run took.
struct Timings {
  /// By id.
  std::map<std::string, std::chrono::milliseconds> cells;
  /// By build and command.
  std::map<std::pair<std::string, std::string>, std::chrono::milliseconds> baselines;
};

struct Shard {
  /// 0-based.
  std::size_t index = 0;
  std::size_t count = 1;
  bool operator==(const Shard&) const = default;
};

}  // namespace reproof
