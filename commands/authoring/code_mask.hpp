#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "project/file_kinds.hpp"

namespace reproof::authoring {

inline constexpr std::size_t npos = std::string_view::npos;

/// By the file's extension, or else by its `#!` line.
std::optional<SourceLanguage> source_language_of(const std::string& file, std::string_view text);

/// `text` with comments and line continuations as blanks, and each byte of a literal as `"`. Offsets stay.
std::string mask_code(std::string_view text, SourceLanguage language);

}  // namespace reproof::authoring
