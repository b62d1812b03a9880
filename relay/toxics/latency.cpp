#include <deque>

#include "relay/toxics/toxic.hpp"

namespace reproof::relay {
namespace {

/// Each chunk waits from its own arrival, so that delays do not add up.
class Latency final : public Effect {
 public:
  Offer narrow(Offer offer, std::uint64_t passed, const Attributes& attributes, Moment& moment,
               Random& random) override {
    if (offer.position > (chunks_.empty() ? passed : chunks_.back().end)) {
      const std::chrono::milliseconds jitter(spread(duration_of(attributes, "jitter").count(), random));
      chunks_.push_back({offer.position, moment.now + jitter});
    }
    const auto latency = duration_of(attributes, "latency");
    for (; !chunks_.empty() && moment.reached(chunks_.front().arrival + latency); chunks_.pop_front()) {
      passed = chunks_.front().end;
    }
    return offer.up_to(passed);
  }

 private:
  struct Chunk {
    std::uint64_t end;
    /// With its jitter.
    Time arrival;
  };

  std::deque<Chunk> chunks_;
};

}  // namespace

ToxicType latency_toxic() { return {"latency", {"latency", "jitter"}, make_effect<Latency>}; }

}  // namespace reproof::relay
