#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reproof {

/// The few lines of a failed command's log that are likeliest to give the cause: from its first error on, or
/// else its last ones. What a package manager or make adds about the failure is left out.
std::vector<std::string> gist_of_log(std::string_view log);

/// The likeliest one of those lines, behind ": ". Empty if there is none.
std::string cause_in_log(std::string_view log);

}  // namespace reproof
