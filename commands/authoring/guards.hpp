#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mutator/edit/source_text.hpp"
#include "project/file_kinds.hpp"
#include "support/files.hpp"

namespace reproof::authoring {

/// The bytes from `begin` up to `end` become `text`.
struct Rewrite {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

struct Guard {
  /// From the keyword to the end of the condition.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// The condition is still evaluated, but the guard never fires. Each is missing where a pattern or a
  /// declaration does not allow it.
  std::optional<Rewrite> removed;
  std::optional<Rewrite> negated;
  /// Past the `:`, `{` or `then` that closes the condition, where `end` is not.
  std::size_t closed_at = 0;
  /// A longer word may end in its first one, as `elif` ends in `if`.
  bool is_open_at_start = false;
};

/// By the file's extension, or else by its `#!` line.
std::optional<SourceLanguage> source_language_of(const std::string& file, std::string_view text);

/// The guards of a file, in order. Throws if its language's parser fails.
std::vector<Guard> guards_of(const fs::path& root, const SourceText& source, SourceLanguage language);

}  // namespace reproof::authoring
