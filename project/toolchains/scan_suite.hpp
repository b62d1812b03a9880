// The lines with which a scan tests a project. They run the tests alone, since a linter or a coverage
// threshold would fail for any changed source.
#pragma once

#include <optional>
#include <string>

#include "support/files.hpp"

namespace reproof {

struct ScanSuite {
  std::string build;
  std::string command;
  /// A file at the root declares it, so that it is meant even beside another language's.
  bool is_declared = true;
};

/// `language` is the name of a `Language`. Nothing if the project has no tests for it.
std::optional<ScanSuite> detect_scan_suite(const fs::path& root, std::string_view language);

}  // namespace reproof
