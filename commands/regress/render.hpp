#pragma once
// Names, reasons and commands are untrusted text in each of these.

#include "commands/regress/result.hpp"
#include "reports/terminal.hpp"

namespace reproof::regress {

std::string render_text(const Result& result, const Terminal& terminal);
std::string render_markdown(const Result& result);
std::string render_json(const Result& result);
std::string render_junit(const Result& result);

}  // namespace reproof::regress
