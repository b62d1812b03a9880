#pragma once

#include "commands/authoring/anchor.hpp"

namespace reproof::authoring {

/// `text` with `cell` at the end of its "mutations", laid out like the cell before it. No other byte changes.
/// Throws an Error that names `file` if the text has no such list.
std::string with_cell(const std::string& text, const std::string& file, const NewCell& cell);

}  // namespace reproof::authoring
