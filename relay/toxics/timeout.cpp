#include <optional>

#include "relay/toxics/toxic.hpp"

namespace reproof::relay {
namespace {

/// Discards all data, and closes the connection once none has come for a time; 0 is never.
class Timeout final : public Effect {
 public:
  Offer narrow(Offer offer, std::uint64_t passed, const Attributes& attributes, Moment& moment,
               Random& /*random*/) override {
    if (!start_ || (!due_ && offer.position > passed)) start_ = moment.now;
    const auto timeout = duration_of(attributes, "timeout");
    offer.discard = true;
    // The position stands still from now on, or a later toxic would keep the end behind ever newer bytes.
    due_ = due_ || (timeout.count() > 0 && moment.reached(*start_ + timeout));
    if (due_) return {passed, StreamEnd::Close, true};
    return offer;
  }

 private:
  std::optional<Time> start_;
  bool due_ = false;
};

}  // namespace

ToxicType timeout_toxic() { return {"timeout", {"timeout"}, make_effect<Timeout>}; }

}  // namespace reproof::relay
