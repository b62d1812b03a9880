#include "relay/address.hpp"

#include <fmt/format.h>

#include "relay/scanning.hpp"
#include "support/error.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof::relay {

Address Address::parse(std::string_view text, std::string_view what) {
  const size_t colon = text.rfind(':');
  const auto port = colon == npos ? std::nullopt : whole_number(text.substr(colon + 1));
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (!port || *port > UINT16_MAX || host.find_first_of(bracketed ? "/ " : "/ :") != npos) {
    throw Error(fmt::format("{} must be HOST:PORT, as in 127.0.0.1:4222, not \"{}\"", what,
                            printable(shortened(text, 100))));
  }
  return {std::string(host.empty() ? "127.0.0.1" : host), static_cast<std::uint16_t>(*port)};
}

std::string Address::text() const {
  return contains(host, ":") ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

}  // namespace reproof::relay
