#include "relay/toxics/toxic.hpp"

namespace reproof::relay {
namespace {

/// A byte passes once the time that it takes has gone by. An idle connection saves up nothing.
/// At a rate of 0 nothing passes, which is how Testcontainers cuts a link.
class Bandwidth final : public Effect {
 public:
  Offer narrow(Offer offer, std::uint64_t passed, const Attributes& attributes, Moment& moment,
               Random& /*random*/) override {
    using Milliseconds = std::chrono::duration<double, std::milli>;
    // 1000 bytes a second is a byte a millisecond.
    const auto rate = static_cast<double>(attributes.at("rate"));
    if (rate == 0) {
      backlog_ = false;
      return offer.up_to(passed);
    }
    if (backlog_) credit_ += Milliseconds(moment.now - last_).count() * rate;
    last_ = moment.now;
    const auto waiting = static_cast<double>(offer.position - passed);
    backlog_ = credit_ < waiting;
    if (!backlog_) {
      credit_ = 0;
      return offer;
    }
    const auto allowed = static_cast<std::uint64_t>(credit_);
    credit_ -= static_cast<double>(allowed);
    const Milliseconds step(
        std::min((waiting - static_cast<double>(allowed) - credit_) / rate, longest_step_ms));
    moment.reached(moment.now + std::chrono::ceil<std::chrono::microseconds>(step));
    return offer.up_to(passed + allowed);
  }

 private:
  static constexpr double longest_step_ms = 10;

  bool backlog_ = false;
  double credit_ = 0;
  Time last_;
};

}  // namespace

ToxicType bandwidth_toxic() { return {"bandwidth", {"rate"}, make_effect<Bandwidth>}; }

}  // namespace reproof::relay
