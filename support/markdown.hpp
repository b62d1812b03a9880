#pragma once
// Inside these no markup, link, mention or emoji is read.

#include <string>
#include <string_view>

namespace reproof {

/// One line as a code span.
std::string markdown_code(std::string_view line);

/// A fenced block, with no final line end.
std::string markdown_block(std::string_view language, std::string_view lines);

}  // namespace reproof
