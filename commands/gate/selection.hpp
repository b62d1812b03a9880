#pragma once

#include <functional>
#include <set>
#include <span>

#include "mutator/fixture/fixture.hpp"

namespace reproof {

/// The project after the change. Names are from its root.
struct HeadFiles {
  std::function<std::vector<std::string>()> list;
  /// Empty for a file that is gone, or is no text.
  std::function<std::string(const std::string&)> text_of;
  /// The name by which git knows a file, such as that of a link's target.
  std::function<std::string(const std::string&)> real_name;
};

/// The paths of the fixtures whose verdicts the change may move: it touches the fixture, a target, the
/// `suite`, or a test, helper or setting that the fixture's lines may run. A changed name may be a folder, as
/// a submodule's is.
std::set<std::string> touched_fixtures(std::span<const Fixture> fixtures,
                                       const std::set<std::string>& changed, const HeadFiles& head);

/// A sentence for each cell that is malformed, and for each target that does not `exist`.
std::vector<std::string> cell_faults(const Fixture& fixture,
                                     const std::function<bool(const std::string&)>& exists);

}  // namespace reproof
