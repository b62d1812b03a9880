#pragma once
// Code that the user wants left out of a scan.

#include <functional>
#include <string>
#include <vector>

#include "mutator/mutation.hpp"
#include "reports/result.hpp"
#include "support/files.hpp"

namespace reproof {

/// Each is a list of globs.
struct Exclusions {
  std::vector<std::string> paths;
  std::vector<std::string> functions;
  std::vector<std::string> calls;
  /// The paths are only a default, so one of them gives way to a file or folder that it covers and that is
  /// named.
  bool yields_to_named = false;
  /// False for settings that a narrowed scan need not meet.
  bool reports_unused_functions = false;
};

/// Whether a file is left out of a scan of the `named` files and folders. All are from the project's root.
std::function<bool(const std::string&)> excluded_files(const Exclusions& exclusions, const fs::path& root,
                                                       const std::vector<std::string>& named);

std::vector<std::string> unused_function_globs(const std::vector<Mutation>& mutations,
                                               const Exclusions& exclusions);

/// Removes the mutants in an excluded function, and those whose expression is part of an excluded call or
/// holds one. Returns their places: one for each function, and one for each line with a call.
std::vector<SkippedPlace> exclude_code(std::vector<Mutation>& mutations, const Exclusions& exclusions);

}  // namespace reproof
