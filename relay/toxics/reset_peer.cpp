#include <optional>

#include "relay/toxics/toxic.hpp"

namespace reproof::relay {
namespace {

/// Passes nothing, and resets the connection a time after the first byte, or the end of the stream.
class ResetPeer final : public Effect {
 public:
  Offer narrow(Offer offer, std::uint64_t passed, const Attributes& attributes, Moment& moment,
               Random& /*random*/) override {
    if (!start_ && (offer.position > passed || offer.ending != StreamEnd::None)) start_ = moment.now;
    const bool due = start_ && moment.reached(*start_ + duration_of(attributes, "timeout"));
    return {passed, due ? StreamEnd::Reset : StreamEnd::None, due || offer.discard};
  }

 private:
  std::optional<Time> start_;
};

}  // namespace

ToxicType reset_peer_toxic() { return {"reset_peer", {"timeout"}, make_effect<ResetPeer>}; }

}  // namespace reproof::relay
