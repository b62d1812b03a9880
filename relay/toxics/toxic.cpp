#include "relay/toxics/toxic.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof::relay {

const ToxicType& toxic_type(std::string_view name) {
  static const std::vector<ToxicType> types{bandwidth_toxic(),  latency_toxic(),    limit_data_toxic(),
                                            noop_toxic(),       reset_peer_toxic(), slicer_toxic(),
                                            slow_close_toxic(), timeout_toxic()};
  std::vector<std::string> names;
  for (const ToxicType& type : types) {
    if (type.name == name) return type;
    names.emplace_back(type.name);
  }
  throw Error("invalid toxic type \"" + printable(shortened(name, 60)) + "\"; choose from " +
              join(names, ", "));
}

std::chrono::milliseconds duration_of(const Attributes& attributes, const std::string& name) {
  return std::min(std::chrono::milliseconds(attributes.at(name)), longest_wait);
}

std::int64_t spread(std::int64_t range, Random& random) {
  return std::uniform_int_distribution<std::int64_t>(-range, range)(random);
}

}  // namespace reproof::relay
