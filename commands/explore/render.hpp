#pragma once

#include <string>

#include "commands/explore/explore.hpp"
#include "reports/terminal.hpp"

namespace reproof::explore {

/// "FOUND", "NONE FOUND", "INCONCLUSIVE (flaky)".
std::string verdict_of(const CommandResult& result);
/// What follows the verdict. It may quote the command's output.
std::string claim_of(const CommandResult& result);

std::string render_text(const CommandResult& result, const Terminal& terminal);
std::string render_json(const CommandResult& result);
std::string render_junit(const CommandResult& result);
std::string render_markdown(const CommandResult& result);
std::string render_html(const CommandResult& result);

}  // namespace reproof::explore
