#pragma once

#include "relay/toxics/toxic.hpp"

namespace reproof::relay {

/// The toxics on one direction of one connection, in the order in which they were added.
class ToxicChain {
 public:
  /// Brings the chain in line with its proxy's toxics. Those that stay keep their state.
  void update(const std::vector<Toxic>& toxics, Direction direction, Random& random);

  Offer narrow(Offer offer, Moment& moment, Random& random);

  [[nodiscard]] bool empty() const { return stages_.empty(); }

 private:
  struct ActiveToxic {
    Toxic toxic;
    /// Drawn once: the toxic affects this connection while its toxicity is higher.
    double draw = 0;
    /// None while it does not.
    std::unique_ptr<Effect> effect;
    std::uint64_t passed = 0;
  };

  std::vector<ActiveToxic> stages_;
  Offer last_;
};

}  // namespace reproof::relay
