#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace reproof::relay {

struct Address {
  /// A name, or an IP address without brackets.
  std::string host;
  std::uint16_t port = 0;

  /// Reads HOST:PORT or [IPV6]:PORT. No host means loopback. Throws an Error that calls the address `what`.
  static Address parse(std::string_view text, std::string_view what);
  [[nodiscard]] std::string text() const;

  bool operator==(const Address&) const = default;
};

}  // namespace reproof::relay
