#pragma once

#include <string>

namespace reproof {

inline std::string abbreviated(const std::string& commit) { return commit.substr(0, 12); }

}  // namespace reproof
