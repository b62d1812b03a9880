#pragma once

#include <string>

#include "support/files.hpp"
#include "testing/catch.hpp"
#include "testing/locations.hpp"

namespace reproof::testing {

/// What a real framework printed in one mode of its suite.
inline std::string sample(const std::string& name, std::string_view mode) {
  const std::string all = read_file(source_dir() / "checks/tests/samples" / (name + ".txt"));
  const std::string heading = "@@ " + std::string(mode) + "\n";
  const size_t start = all.find(heading);
  REQUIRE(start != std::string::npos);
  return all.substr(start + heading.size(), all.find("@@ ", start + 1) - start - heading.size());
}

}  // namespace reproof::testing
