#pragma once

#include <string>
#include <string_view>

namespace reproof {

/// A bounded piece of the user's text for a message: in quotes, on one line, with tabs and line ends shown.
std::string excerpt(std::string_view text);

/// "`place`: `message`", or the message alone if there is no place.
std::string located(const std::string& place, const std::string& message);

}  // namespace reproof
