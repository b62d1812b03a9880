// No protocol: whatever one read returns is a frame.

#include "relay/protocols/framer.hpp"

namespace reproof::relay {
namespace {

class RawFramer final : public Framer {
 public:
  FrameCut cut(Direction /*direction*/, std::string_view bytes) override {
    return {.kind = FrameCut::Kind::Frame, .size = bytes.size(), .verb = "data"};
  }
};

}  // namespace

std::unique_ptr<Framer> make_raw_framer() { return std::make_unique<RawFramer>(); }

}  // namespace reproof::relay
