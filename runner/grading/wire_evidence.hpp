#pragma once

#include <filesystem>
#include <vector>

#include "relay/recording/wire_tally.hpp"
#include "reports/result.hpp"

namespace reproof {

/// What the relays of one run counted.
struct WireSample {
  std::vector<WireWindow> windows;
  std::vector<WireTally> tallies;
};

/// Files that cannot be read give an empty sample, and so no evidence.
WireSample read_wire_sample(const std::filesystem::path& folder);

/// The tallies that are the same in all baseline samples, the same in all mutant samples, and differ between
/// the two. A part of a subject that varies from run to run, such as a random id, is counted as `*`. Only
/// windows that every sample saw, and counted exactly, take part.
std::vector<WireChange> compare_wire(const std::vector<WireSample>& baseline,
                                     const std::vector<WireSample>& mutant);

enum class Side { Baseline, Mutant };

/// The next runs to make, at most `jobs`, given how many samples each side has. None once there are enough.
std::vector<Side> next_wire_samples(std::size_t baseline, std::size_t mutant, unsigned jobs);

}  // namespace reproof
