#pragma once

#include <string>
#include <string_view>

#include "reports/result.hpp"

namespace reproof {

/// JUnit XML: a test case for each cell, and one for each remark on the run.
std::string render_junit(const Report& report);

/// Defuses `[[ATTACHMENT|`, since Jenkins and GitLab publish the file that such a marker names.
std::string without_attachments(std::string_view text);

}  // namespace reproof
