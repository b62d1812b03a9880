#include <optional>

#include "relay/toxics/toxic.hpp"

namespace reproof::relay {
namespace {

/// Passes one small slice at a time, with a pause between slices.
class Slicer final : public Effect {
 public:
  Offer narrow(Offer offer, std::uint64_t passed, const Attributes& attributes, Moment& moment,
               Random& random) override {
    const std::int64_t average = std::min(attributes.at("average_size"), largest_size);
    if (offer.position == passed || average == 0) return offer;
    const auto delay =
        std::min<std::chrono::microseconds>(std::chrono::microseconds(attributes.at("delay")), longest_wait);
    if (last_slice_ && !moment.reached(*last_slice_ + delay)) return offer.up_to(passed);
    const std::int64_t size =
        average + spread(std::min(attributes.at("size_variation"), largest_size), random);
    passed += static_cast<std::uint64_t>(std::max<std::int64_t>(size, 1));
    last_slice_ = moment.now;
    if (passed < offer.position) moment.wake = std::min(moment.wake, moment.now + delay);
    return offer.up_to(passed);
  }

 private:
  static constexpr std::int64_t largest_size = std::int64_t{1} << 32;

  std::optional<Time> last_slice_;
};

}  // namespace

ToxicType slicer_toxic() {
  return {"slicer", {"average_size", "size_variation", "delay"}, make_effect<Slicer>};
}

}  // namespace reproof::relay
