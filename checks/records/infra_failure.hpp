#pragma once

#include <string_view>

namespace reproof {

/// What made a check fail, if it was the machine or the framework and no assertion.
enum class InfraFailure { None, Timeout, Memory, NotStarted };

}  // namespace reproof

namespace reproof::output {

/// The failure that a framework or a runtime reports in this line. A check's own words, such as "timed out
/// waiting for a reply" or "expected std::bad_alloc", are none.
InfraFailure infra_failure_in(std::string_view line);

/// True if the text tells of a program, module or library that is not installed.
bool tells_of_missing_tool(std::string_view text);

}  // namespace reproof::output
