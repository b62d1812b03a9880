#pragma once
// Pure functions that decide whether a change caused what head shows.

#include <span>

#include "mutator/fixture/fixture.hpp"
#include "reports/result.hpp"

namespace reproof {

struct AttributedFinding {
  Attribution attribution = Attribution::Unmeasured;
  /// What base showed, as a sentence.
  std::string at_base;
};

struct BaseCell {
  const Fixture* fixture = nullptr;
  const Mutation* mutation = nullptr;
};

/// The cell with the same edits, `expectRed` and command, whatever its name or position. Of several, one in
/// the same fixture and with the same build is preferred.
std::optional<BaseCell> find_base_cell(const CellResult& cell, std::span<const Fixture> base);

/// For a finding that is not behind a red baseline, given the same cell's result at base.
AttributedFinding attribute_cell(const CellResult& head, const CellResult& base);

/// A further sentence with the baseline's first red check or error. Empty if it shows neither.
std::string why_red(const BaselineResult& base);

struct BaselineRun {
  BaselineResult result;
  /// The text of its log.
  std::string output;
  /// Where it ran, which its output may mention.
  std::string folder;
  /// It ran where nothing but `setup` had prepared the project.
  bool is_clean_checkout = false;
};

/// For a baseline that is red at head.
AttributedFinding attribute_baseline(const BaselineRun& head, const BaselineRun& base);

/// Whether base would show the same if its suite never used its own code.
bool may_only_repeat_head(const CellResult& base, const BaselineResult& its_baseline);

/// Whether the second run of a suite shows that something has changed since the first.
bool ends_otherwise(const BaselineRun& first, const BaselineRun& second);

}  // namespace reproof
