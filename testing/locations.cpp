#include "testing/locations.hpp"

namespace reproof::testing {

std::filesystem::path source_dir() { return REPROOF_SOURCE_DIR; }
std::filesystem::path bin_dir() { return REPROOF_BIN_DIR; }

}  // namespace reproof::testing
