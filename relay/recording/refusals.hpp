#pragma once
// The waits and counts that a relay's API refused. A check that fails on one has seen no fault.

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace reproof {

struct Refusal {
  /// With its proxy.
  std::string rule;
  /// Since 1970.
  std::chrono::milliseconds time{0};
};

/// Writes to the wire folder that the environment names, if any. Throws an Error if it cannot.
void note_refusal(std::string_view rule);

/// A damaged file counts as a refusal at an unknown time, which is 0.
std::vector<Refusal> read_refusals(const std::filesystem::path& dir);

}  // namespace reproof
