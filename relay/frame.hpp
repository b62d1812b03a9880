#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace reproof::relay {

enum class Protocol { Raw, Lines, Nats, Mongodb, Redis, Postgres, Http };

/// Upstream is from client to server.
enum class Direction { Upstream, Downstream };

/// What the rules did with a frame. `Released` was held, and then let go.
enum class Fate { Forwarded, Held, Released, Dropped, Duplicated, Delayed, Closed };

/// The record of one protocol message.
struct Frame {
  /// Counts from 1, in order of arrival at the proxy.
  std::uint64_t sequence = 0;
  /// Counts from 1, in order of acceptance by the proxy.
  std::uint64_t connection = 0;
  Direction direction = Direction::Upstream;
  std::string verb;
  std::string subject;
  std::uint64_t size = 0;
  std::chrono::system_clock::time_point time;
  Fate fate = Fate::Forwarded;
  /// The same for a request and its reply on one connection, where the protocol pairs them; else 0.
  /// In MongoDB it is the request's `requestID` and the reply's `responseTo`.
  std::uint64_t exchange = 0;
  /// The frame as it arrived (for HTTP, its head). Only frames that a rule keeps have it.
  std::string bytes;
  /// The verb and the subject without literals and payloads, for output that is stored. Likewise.
  std::string redacted;
};

/// Names as the command line and the control API spell them: "nats", "upstream", "held".
std::string_view name_of(Protocol protocol);
std::string_view name_of(Direction direction);
std::string_view name_of(Fate fate);

/// These throw an Error that lists the choices.
Protocol parse_protocol(std::string_view name);
Direction parse_direction(std::string_view name);

}  // namespace reproof::relay
