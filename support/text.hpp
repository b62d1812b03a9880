#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reproof {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Without ASCII white space at either end.
std::string_view trim(std::string_view text);

/// Every piece between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The lines without their LF or CRLF. A final line end starts no further line.
std::vector<std::string_view> split_lines(std::string_view text);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// "1 cell", "2 cells".
std::string counted(size_t count, std::string_view noun);

/// Levenshtein distance in bytes.
size_t edit_distance(std::string_view a, std::string_view b);

/// The candidate that is the fewest edits from `word`, ignoring case.
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates);

/// Each byte that is not part of a valid UTF-8 sequence becomes U+FFFD.
std::string valid_utf8(std::string_view bytes);

/// Valid UTF-8 on one line that cannot steer a terminal: control characters other than tab become `\x1b`.
std::string printable(std::string_view bytes);

/// At most `limit` bytes of `text`, cut between characters, then "…" if something was cut.
std::string shortened(std::string_view text, size_t limit);

/// Each `%` with two hex digits becomes that byte. Any other `%` stays.
std::string percent_decoded(std::string_view text);

/// One word for /bin/sh, quoted only if it needs to be.
std::string shell_quote(std::string_view word);

}  // namespace reproof
