#pragma once

#include <string>
#include <string_view>

#include "reports/result.hpp"

namespace reproof {

/// Bytes that are not UTF-8 become U+FFFD.
std::string render_json(const Report& report);

/// The inverse of `render_json`. Unknown keys are ignored. Throws an Error that names `file_name` and the
/// place for a text that is broken, not a report, or of a newer version.
Report read_json_report(std::string_view text, const std::string& file_name);

}  // namespace reproof
