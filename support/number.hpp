#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

namespace reproof {

/// Nothing unless all of `text` is digits whose value fits. A signed type also takes a `-`.
template <std::integral Number = std::uint64_t>
std::optional<Number> whole_number(std::string_view text, int base = 10) {
  Number value = 0;
  const auto [stop, fault] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (fault != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

/// The number that `text` opens with, whatever follows it.
template <std::unsigned_integral Number = std::uint64_t>
std::optional<Number> leading_number(std::string_view text) {
  return whole_number<Number>(text.substr(0, text.find_first_not_of("0123456789")));
}

}  // namespace reproof
