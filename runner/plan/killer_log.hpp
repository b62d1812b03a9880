#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reproof {

/// Which tests kill which mutants, where a scan can run its tests apart. Mutants go by their ids.
struct KillerLog {
  /// The whole command gives each verdict, and a killed mutant then meets each test that it could affect.
  bool tries_every_test = false;
  /// Each kill must be by a test that the whole command comes to, although it may end at its first failed
  /// step.
  bool needs_command_order = false;
  /// From an earlier scan: the test that killed each mutant, or "" for one that passed. It only changes what
  /// is tried first.
  std::map<std::string, std::string> hints;
  /// The hint for a mutant that hung. No test has this name.
  static constexpr std::string_view hung = "\n";

  /// In the suite's order. Empty unless it was split to try every test.
  std::vector<std::string> tests;
  std::map<std::string, std::vector<std::string>> killers;
  /// For `killers`, while mutants run.
  std::mutex mutex;
};

}  // namespace reproof
