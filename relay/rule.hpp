#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "relay/frame.hpp"
#include "support/error.hpp"

namespace reproof::relay {

enum class Action {
  Count,
  /// The frame waits, with all behind it on its connection and direction, until released.
  Hold,
  Drop,
  Duplicate,
  Delay,
  /// The connection ends in place of the frame.
  Close,
  /// Under `reproof explore`, the schedule orders the requests that match. Otherwise they are only counted.
  Explore,
};

std::string_view name_of(Action action);
/// Throws an Error that lists the choices.
Action parse_action(std::string_view name);

/// A match and an action. The time for which a rule is armed is its window.
struct Rule {
  /// Names the window in wire evidence, so it must be the same in every run.
  std::string name;
  Action action = Action::Count;
  /// Left out: both.
  std::optional<Direction> direction;
  /// In these two, `*` matches any text.
  std::string verb = "*";
  std::string subject = "*";
  /// The action ends after this many frames. Counting goes on.
  std::optional<std::uint64_t> limit;
  /// For `Action::Delay`, counted from each frame's arrival.
  std::chrono::milliseconds delay{0};
  /// How many of the first matching frames to keep, bytes included, up to 64 MiB in all.
  size_t keep = 1000;
};

struct RuleStatus {
  /// Matching frames, counted on arrival whatever became of them.
  std::uint64_t matched = 0;
  /// Frames that this rule holds now.
  std::uint64_t held = 0;
  /// All frames that arrived in the window, matching or not, in both directions.
  std::uint64_t seen = 0;
  /// A full buffer has stopped the relay reading, so frames may have been sent that are not counted yet.
  /// Only a wait that was met, and the status of a rule that holds frames, say so. Other calls throw.
  bool paused = false;
  /// The first matching frames, each with its fate on arrival. Fewer than `matched` past `Rule::keep`.
  std::vector<Frame> frames;
};

/// A count was asked for, but frames may have been sent that it lacks.
class UnreliableCount : public Error {
 public:
  using Error::Error;
};

/// True if `text` is `pattern` with each `*` replaced by some text.
bool matches_pattern(std::string_view pattern, std::string_view text);

}  // namespace reproof::relay
