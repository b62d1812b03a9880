#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "relay/frame.hpp"
#include "relay/rule.hpp"
#include "support/text.hpp"

namespace reproof::relay {
namespace {

template <size_t Size>
using Names = std::array<std::string_view, Size>;

// Each in the order of its enumeration.
constexpr Names<7> protocols{"raw", "lines", "nats", "mongodb", "redis", "postgres", "http"};
constexpr Names<2> directions{"upstream", "downstream"};
constexpr Names<7> fates{"forwarded", "held", "released", "dropped", "duplicated", "delayed", "closed"};
constexpr Names<7> actions{"count", "hold", "drop", "duplicate", "delay", "close", "explore"};

template <typename Enum, size_t Size>
Enum parse(std::string_view what, const Names<Size>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw Error(fmt::format("there is no {} \"{}\"; choose from {}", what, printable(shortened(name, 60)),
                            fmt::join(names, ", ")));
  }
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(Protocol protocol) { return protocols.at(static_cast<size_t>(protocol)); }
std::string_view name_of(Direction direction) { return directions.at(static_cast<size_t>(direction)); }
std::string_view name_of(Fate fate) { return fates.at(static_cast<size_t>(fate)); }
std::string_view name_of(Action action) { return actions.at(static_cast<size_t>(action)); }

Protocol parse_protocol(std::string_view name) { return parse<Protocol>("protocol", protocols, name); }
Direction parse_direction(std::string_view name) { return parse<Direction>("direction", directions, name); }
Action parse_action(std::string_view name) { return parse<Action>("action", actions, name); }

}  // namespace reproof::relay
