#include <optional>

#include "relay/toxics/toxic.hpp"

namespace reproof::relay {
namespace {

/// Passes nothing, and resets the connection after a time.
class ResetPeer final : public Effect {
 public:
  Offer narrow(Offer offer, std::uint64_t passed, const Attributes& attributes, Moment& moment,
               Random& /*random*/) override {
    if (!start_) start_ = moment.now;
    const bool due = moment.reached(*start_ + duration_of(attributes, "timeout"));
    return {passed, due ? StreamEnd::Reset : StreamEnd::None, offer.discard};
  }

 private:
  std::optional<Time> start_;
};

}  // namespace

ToxicType reset_peer_toxic() { return {"reset_peer", {"timeout"}, make_effect<ResetPeer>}; }

}  // namespace reproof::relay
