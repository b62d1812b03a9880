#pragma once

#include <string>
#include <string_view>

#include "relay/frame.hpp"

namespace reproof::relay {

/// What may be stored of a frame. Files and reports travel, so they hold no literal and no payload.
struct Redacted {
  std::string verb;
  std::string subject;

  /// Both, for a message.
  [[nodiscard]] std::string text() const { return subject.empty() ? verb : verb + " " + subject; }
};

Redacted redact(Protocol protocol, std::string_view verb, std::string_view subject);

}  // namespace reproof::relay
