#pragma once

#include "mutator/languages/outline/outline.hpp"
#include "mutator/languages/rust/crates.hpp"

namespace reproof::scan::rust {

Outline outline_of(const std::shared_ptr<const Source>& source, const Module& module);

/// Without comments and line ends, unless a string has one. A doc test is named after its line, so a switch
/// must add none.
std::string in_one_line(std::string_view code);

}  // namespace reproof::scan::rust
