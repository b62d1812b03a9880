#pragma once

// A toolchain is one file here, declared below and listed in toolchain.cpp.

#include <optional>

#include "project/toolchains/scan_suite.hpp"
#include "project/toolchains/toolchain.hpp"

namespace reproof {

std::optional<Toolchain> detect_cargo(const fs::path& root);
std::optional<Toolchain> detect_cmake(const fs::path& root);
std::optional<Toolchain> detect_go(const fs::path& root);
std::optional<Toolchain> detect_make(const fs::path& root);
std::optional<Toolchain> detect_npm(const fs::path& root);
std::optional<Toolchain> detect_pnpm(const fs::path& root);
std::optional<Toolchain> detect_pytest(const fs::path& root);

std::optional<ScanSuite> cargo_scan_suite(const fs::path& root);
std::optional<ScanSuite> go_scan_suite(const fs::path& root);
std::optional<ScanSuite> node_scan_suite(const fs::path& root);
std::optional<ScanSuite> python_scan_suite(const fs::path& root);

inline bool has_file(const fs::path& file) {
  std::error_code unreadable;
  return fs::is_regular_file(file, unreadable);
}

inline std::string text_of(const fs::path& file) {
  return has_file(file) ? try_read_file(file).value_or("") : "";
}

}  // namespace reproof
