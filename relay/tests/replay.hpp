#pragma once
// Plays a script through a Conversation, without sockets. The property tests and the fuzzers share it.

#include <functional>
#include <string>
#include <vector>

#include "relay/rules/conversation.hpp"

namespace reproof::relay::test {

struct Turn {
  Direction direction;
  std::string bytes;
};

using Script = std::vector<Turn>;

inline Turn client(std::string bytes) { return {Direction::Upstream, std::move(bytes)}; }
inline Turn server(std::string bytes) { return {Direction::Downstream, std::move(bytes)}; }

/// All that one side says.
std::string bytes_of(const Script& script, Direction direction);

struct Outcome {
  /// Each as "> verb subject" if it went upstream, or "< verb subject".
  std::vector<std::string> frames;
  /// The sizes, fates and pairing of the frames.
  std::vector<std::string> details;
  /// What came out, once every rule was disarmed.
  std::string upstream;
  std::string downstream;
  bool unframed = false;

  bool operator==(const Outcome&) const = default;
};

struct Playback {
  std::vector<Rule> rules;
  /// The size of the next read. Left out, a turn is one read.
  std::function<size_t()> read_size;
  /// The time between reads.
  std::chrono::milliseconds pause{0};
  std::vector<std::string>* warnings = nullptr;
};

Outcome replay(Protocol protocol, const Script& script, const Playback& playback = {});

/// What is wrong if the script is read in pieces of these sizes, again and again; empty if nothing is.
/// The first three frames meet `action`.
std::string fault_of_split(Protocol protocol, const Script& script, const std::vector<size_t>& sizes,
                           Action action);

}  // namespace reproof::relay::test
