#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reproof::authoring {

/// `Cpp` stands for every language that writes `if (…)` and `false`, such as Java and C#.
enum class Language { C, Cpp, JavaScript, Python, Go, Rust, Shell };

/// By the file's extension, or else by its `#!` line.
std::optional<Language> language_of(const std::string& file, std::string_view text);

/// `text` with comments and line continuations as blanks, and each byte of a literal as `"`. Offsets stay.
std::string mask_code(std::string_view text, Language language);

}  // namespace reproof::authoring
