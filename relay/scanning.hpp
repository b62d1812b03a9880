#pragma once
// Small readers that the framers share.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "relay/frame.hpp"

namespace reproof::relay {

inline constexpr size_t npos = std::string_view::npos;

/// One value for each direction of a connection.
template <typename Value>
struct PerDirection {
  std::array<Value, 2> values{};

  Value& operator[](Direction direction) { return values[static_cast<size_t>(direction)]; }
  const Value& operator[](Direction direction) const { return values[static_cast<size_t>(direction)]; }
};

/// Most verbs and subjects are so short that a call of memcpy would cost more than the copying.
inline void copy_bytes(std::string_view from, char* to) {
  const size_t size = from.size();
  const auto copy_both_ends = [&](size_t width) {
    std::memcpy(to, from.data(), width);
    std::memcpy(to + size - width, from.data() + size - width, width);
  };
  if (size > 32) {
    std::copy(from.begin(), from.end(), to);
  } else if (size >= 16) {
    copy_both_ends(16);
  } else if (size >= 8) {
    copy_both_ends(8);
  } else if (size >= 4) {
    copy_both_ends(4);
  } else if (size >= 2) {
    copy_both_ends(2);
  } else if (size == 1) {
    *to = from.front();
  }
}

/// Likewise for memcmp.
inline bool starts_with_short(std::string_view text, std::string_view start) {
  return std::ranges::mismatch(text, start).in2 == start.end();
}

/// Finds the end of a line in a buffer that grows between calls, reading no byte twice.
class LineSearch {
 public:
  /// The size of the first line with its LF, if that is within `limit`; else 0.
  size_t size_of_line(std::string_view bytes, size_t limit) {
    bytes = bytes.substr(0, limit);
    const size_t end = bytes.find('\n', searched_);
    searched_ = end == npos ? bytes.size() : 0;
    return end == npos ? 0 : end + 1;
  }

 private:
  size_t searched_ = 0;
};

inline std::string_view without_line_end(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

/// Removes the next word from `text` and returns it. Empty when none is left.
inline std::string_view take_word(std::string_view& text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  const std::string_view word(text.begin(), std::ranges::find_if(text, blank));
  text.remove_prefix(word.size());
  return word;
}

/// Removes a NUL-terminated string from `bytes` and returns it. Without a NUL, that is all of `bytes`.
inline std::string_view take_c_string(std::string_view& bytes) {
  const std::string_view text = bytes.substr(0, bytes.find('\0'));
  bytes.remove_prefix(std::min(text.size() + 1, bytes.size()));
  return text;
}

inline constexpr char ascii_upper(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

inline bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_upper, ascii_upper);
}

/// The caller has checked that four bytes lie at `at`.
inline std::uint32_t big_endian32(std::string_view bytes, size_t at) {
  std::uint32_t value = 0;
  for (size_t n = 0; n < 4; ++n) value = value << 8 | static_cast<unsigned char>(bytes[at + n]);
  return value;
}

inline std::uint32_t little_endian32(std::string_view bytes, size_t at) {
  return __builtin_bswap32(big_endian32(bytes, at));
}

}  // namespace reproof::relay
