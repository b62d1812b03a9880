#pragma once

#include <string_view>

namespace reproof {

/// What made a check fail, if its own body did not. Saved results hold the numbers.
enum class InfraFailure {
  None,
  Timeout,
  Memory,
  NotStarted,
  Cancelled,
  /// The relay refused a wait or a count.
  Refused,
  /// The suite's command holds a build, and that failed.
  Unbuilt,
  /// What runs before or after the body.
  Hook,
};

}  // namespace reproof

namespace reproof::output {

/// The failure that a framework or a runtime reports in this line. A check's own words, such as "timed out
/// waiting for a reply" or "expected std::bad_alloc", are none.
InfraFailure infra_failure_in(std::string_view line);

/// True if the text tells of a program, module or library that is not installed.
bool tells_of_missing_tool(std::string_view text);

}  // namespace reproof::output
