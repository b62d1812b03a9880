#pragma once

#include <map>

#include "mutator/languages/rust/attributes.hpp"
#include "support/files.hpp"

namespace reproof::scan::rust {

struct Module {
  Configuration configuration;
  Standing standing;
};

/// By their real paths, the files that the project's crates name with `mod`, under the packages and features
/// that `command` chooses. Throws an Error if cargo fails.
std::map<fs::path, Module> modules_of(const fs::path& root, const std::string& command);

/// That of a file which no manifest describes.
Configuration host_configuration(const fs::path& root, const std::string& command);

}  // namespace reproof::scan::rust
