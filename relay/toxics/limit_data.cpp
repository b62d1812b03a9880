#include <optional>

#include "relay/toxics/toxic.hpp"

namespace reproof::relay {
namespace {

/// Closes the connection once so many bytes have passed.
class LimitData final : public Effect {
 public:
  Offer narrow(Offer offer, std::uint64_t passed, const Attributes& attributes, Moment& /*moment*/,
               Random& /*random*/) override {
    if (!start_) start_ = passed;
    const std::uint64_t end = std::max(passed, *start_ + static_cast<std::uint64_t>(attributes.at("bytes")));
    // A limit of 0 closes at the first byte.
    if (offer.position < end || offer.position == *start_) return offer;
    return {end, StreamEnd::Close, offer.discard};
  }

 private:
  std::optional<std::uint64_t> start_;
};

}  // namespace

ToxicType limit_data_toxic() { return {"limit_data", {"bytes"}, make_effect<LimitData>}; }

}  // namespace reproof::relay
