#pragma once
// What a CMake project's build folder tells about how it was configured.

#include <vector>

#include "support/files.hpp"

namespace reproof::authoring {

/// Relative to `root`, and up to two levels down, as in `build/debug`; `build` itself is preferred.
std::optional<fs::path> configured_folder(const fs::path& root);

/// The arguments that configure a fresh checkout like `folder`: its generator, its build type, and each of
/// the project's `option()`s that is not at its default.
std::vector<std::string> configure_arguments(const fs::path& root, const fs::path& folder);

}  // namespace reproof::authoring
