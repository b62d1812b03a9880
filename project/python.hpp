#pragma once

#include <string>

#include "support/files.hpp"

namespace reproof {

/// The interpreter of the project's virtual environment, from its root. Without one, "python3".
inline std::string python_of(const fs::path& root) {
  for (const char* python : {".venv/bin/python", "venv/bin/python"}) {
    std::error_code absent;
    if (fs::exists(root / python, absent)) return python;
  }
  return "python3";
}

}  // namespace reproof
