#pragma once

#include <optional>
#include <string_view>

#include "checks/records/reported.hpp"

namespace reproof::output {

/// One line of the plug-ins' results file. Nothing if it is torn or of another shape. A file below `root` is
/// named from there, so that copies of a project compare.
std::optional<ReportedTest> parse_result_line(std::string_view line, std::string_view root);

/// The setting that such a line blames for tests that were left out after a failure. Empty for any other
/// line.
std::string parse_stop_line(std::string_view line);

}  // namespace reproof::output
