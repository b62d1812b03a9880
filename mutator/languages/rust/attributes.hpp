#pragma once

#include <functional>
#include <set>
#include <string>

#include "mutator/languages/rust/syntax.hpp"

namespace reproof::scan::rust {

/// What `cfg` can test in one crate.
struct Configuration {
  /// As `rustc --print cfg` writes them: `unix`, `feature="std"`.
  std::set<std::string, std::less<>> options;
  /// It may set any option of its own.
  bool has_build_script = false;
};

/// What attributes say of the code below them.
struct Standing {
  bool is_test = false;
  /// Why it is not mutated. Empty if it is.
  std::string_view skipped;
};

inline constexpr std::string_view not_built = "left out of the build";

/// Whether the predicate that opens the arguments of a `cfg_attr` is known to hold.
bool applies(const Node& arguments, const Configuration& configuration);

/// `attributes` are those that stand right before the child.
using ChildVisitor =
    std::function<void(const Node& child, Standing, const std::vector<const Node*>& attributes)>;

/// Visits each child that is no token and no attribute.
void for_each_child(const Node& parent, Standing standing, const Configuration& configuration,
                    const ChildVisitor& visit);

}  // namespace reproof::scan::rust
