#include "relay/toxics/chain.hpp"

namespace reproof::relay {

void ToxicChain::update(const std::vector<Toxic>& toxics, Direction direction, Random& random) {
  std::vector<ActiveToxic> stages;
  for (const Toxic& toxic : toxics) {
    if (toxic.stream != direction) continue;
    const auto old =
        std::ranges::find_if(stages_, [&](const ActiveToxic& s) { return s.toxic.name == toxic.name; });
    ActiveToxic stage = old != stages_.end()
                            ? std::move(*old)
                            : ActiveToxic{.draw = std::uniform_real_distribution<double>()(random)};
    stage.toxic = toxic;
    if (stage.draw >= toxic.toxicity) {
      stage.effect.reset();
    } else if (!stage.effect) {
      stage.effect = toxic_type(toxic.type).make_effect();
    }
    stages.push_back(std::move(stage));
  }
  stages_ = std::move(stages);
  // An effect starts behind all that the stage after it has passed, so that no offer shrinks.
  std::uint64_t passed = last_.position;
  for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
    passed = stage->passed = std::max(stage->passed, passed);
  }
}

Offer ToxicChain::narrow(Offer offer, Moment& moment, Random& random) {
  for (ActiveToxic& stage : stages_) {
    offer.position = std::max(offer.position, stage.passed);
    if (stage.effect)
      offer = stage.effect->narrow(offer, stage.passed, stage.toxic.attributes, moment, random);
    stage.passed = offer.position;
  }
  // What follows discarded data would make no sense, so the connection closes when the discarding stops.
  if (last_.discard && !offer.discard) offer = {last_.position, StreamEnd::Close, true};
  return last_ = offer;
}

}  // namespace reproof::relay
