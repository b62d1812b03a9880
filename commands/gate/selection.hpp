#pragma once

#include <functional>
#include <set>

#include "mutator/fixture/fixture.hpp"

namespace reproof {

/// Gives the name by which git knows a file, such as that of a link's target.
using RealName = std::function<std::string(const std::string&)>;

/// Whether the fixture itself, one of its `suite` files or one of its targets is in `changed`. A name on
/// either side may be a folder, as a submodule is.
bool is_touched(const Fixture& fixture, const std::set<std::string>& changed, const RealName& real_name);

/// A sentence for each cell that is malformed, and for each target that does not `exist`.
std::vector<std::string> cell_faults(const Fixture& fixture,
                                     const std::function<bool(const std::string&)>& exists);

}  // namespace reproof
