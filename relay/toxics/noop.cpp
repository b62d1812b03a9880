#include "relay/toxics/toxic.hpp"

namespace reproof::relay {
namespace {

class Noop final : public Effect {
 public:
  Offer narrow(Offer offer, std::uint64_t /*passed*/, const Attributes& /*attributes*/, Moment& /*moment*/,
               Random& /*random*/) override {
    return offer;
  }
};

}  // namespace

ToxicType noop_toxic() { return {"noop", {}, make_effect<Noop>}; }

}  // namespace reproof::relay
