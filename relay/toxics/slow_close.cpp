#include <optional>

#include "relay/toxics/toxic.hpp"

namespace reproof::relay {
namespace {

/// Delays the end of the stream.
class SlowClose final : public Effect {
 public:
  Offer narrow(Offer offer, std::uint64_t /*passed*/, const Attributes& attributes, Moment& moment,
               Random& /*random*/) override {
    if (offer.ending == StreamEnd::None) return offer;
    if (!ended_) ended_ = moment.now;
    if (!moment.reached(*ended_ + duration_of(attributes, "delay"))) offer.ending = StreamEnd::None;
    return offer;
  }

 private:
  std::optional<Time> ended_;
};

}  // namespace

ToxicType slow_close_toxic() { return {"slow_close", {"delay"}, make_effect<SlowClose>}; }

}  // namespace reproof::relay
