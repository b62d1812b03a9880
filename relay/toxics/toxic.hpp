#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "relay/frame.hpp"
#include "relay/offer.hpp"
#include "relay/timing.hpp"

namespace reproof::relay {

using Attributes = std::map<std::string, std::int64_t, std::less<>>;

/// A fault of the network, as Toxiproxy defines it. Toxics see bytes, not frames, and act after the rules.
struct Toxic {
  std::string name;
  std::string type;
  Direction stream = Direction::Downstream;
  /// The chance that a connection is affected.
  double toxicity = 1;
  /// All of its type's, and none negative.
  Attributes attributes;
};

using Random = std::mt19937_64;

/// A toxic's state on one connection.
class Effect {
 public:
  virtual ~Effect() = default;

  /// Narrows the offer. `passed` is the position that this effect last returned, or where it joined the
  /// stream; it may not go back. The attributes may differ from call to call.
  virtual Offer narrow(Offer offer, std::uint64_t passed, const Attributes& attributes, Moment& moment,
                       Random& random) = 0;
};

struct ToxicType {
  std::string_view name;
  std::vector<std::string> attributes;
  std::unique_ptr<Effect> (*make_effect)();
};

/// Throws an Error that lists the choices.
const ToxicType& toxic_type(std::string_view name);

template <typename Kind>
std::unique_ptr<Effect> make_effect() {
  return std::make_unique<Kind>();
}

/// An attribute in milliseconds.
std::chrono::milliseconds duration_of(const Attributes& attributes, const std::string& name);

/// Evenly from `-range` to `range`.
std::int64_t spread(std::int64_t range, Random& random);

// One file defines each.
ToxicType bandwidth_toxic();
ToxicType latency_toxic();
ToxicType limit_data_toxic();
ToxicType noop_toxic();
ToxicType reset_peer_toxic();
ToxicType slicer_toxic();
ToxicType slow_close_toxic();
ToxicType timeout_toxic();

}  // namespace reproof::relay
