#pragma once

#include <cstddef>

namespace reproof::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr std::size_t fixture_bytes = 16 * mebibyte;
inline constexpr std::size_t cells = 20'000;
/// Linux takes at most 128 KiB in one argument, and a line may be wrapped before it is run.
inline constexpr std::size_t shell_line_bytes = 65'536;
inline constexpr std::size_t target_bytes = 64 * mebibyte;
/// Of one edit with `allowMultiple`.
inline constexpr std::size_t occurrences = 100'000;

}  // namespace reproof::limits
