#pragma once
// A schedule says what a run is to do, and a trace what it did.

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "relay/explore/request.hpp"

namespace reproof::explore {

using Duration = std::chrono::microseconds;

/// In place of an index.
inline constexpr size_t none = SIZE_MAX;

/// A run's later requests pass untouched.
inline constexpr size_t max_steps = 2000;

/// How long a client that is free to send is taken to need for it.
inline constexpr std::chrono::milliseconds reaction_time{80};

/// The connection is cut just before, or just after, the server acts.
enum class Fault { None, LostRequest, LostReply };

/// "lost-request"; empty for none.
std::string_view name_of(Fault fault);
/// Throws an Error that lists the choices.
Fault parse_fault(std::string_view name);

/// A request that a schedule expects. It is known by what it says and by what its client said before, since
/// connections are numbered by chance.
struct Entry {
  enum class Role {
    /// It goes in its turn, and the run waits for it.
    Ordered,
    /// The same; but if it does not come, the run goes on and lets it go when it does.
    Optional,
    /// It waits until all of those have gone. These come last.
    Later,
  };

  /// `*` matches any text.
  std::string text;
  /// 0 if its content differs between runs.
  std::uint8_t mark = 0;
  /// The entry of its client's request before it.
  size_t parent = none;
  /// Its place in the order of arrival.
  size_t rank = 0;
  Role role = Role::Ordered;
  Fault fault = Fault::None;
  /// The server is known to answer it without waiting for another client.
  bool prompt = false;
  /// It is held at least so long.
  Duration delay{0};
  /// It is held until that entry has arrived behind it.
  size_t awaits = none;

  bool operator==(const Entry&) const = default;
};

/// With no entries, requests go in the order in which they come.
struct Schedule {
  std::vector<Entry> entries;
  /// After so long a silence, an ordered entry is taken to be impossible.
  Duration patience{0};
  /// Clients take turns on connections.
  bool pooled = false;
  /// Clients use one connection at the same time, so that holding one's request lets another's be sent first.
  bool multiplexed = false;
  /// A request that matches no entry goes at once, and an optional entry is hardly waited for. Otherwise the
  /// first waits as a later entry does.
  bool is_replay = false;

  bool operator==(const Schedule&) const = default;
};

/// A request that was delivered or cut. Times count from the run's first request.
struct Step {
  Request request;
  Fault fault = Fault::None;
  std::uint64_t connection = 0;
  /// The entry that it matched.
  size_t entry = none;
  /// The step before it on its connection, and of its client. They differ if clients share connections.
  size_t previous = none;
  size_t parent = none;
  size_t rank = 0;
  Duration arrived{0};
  Duration delivered{0};
  Duration done = Duration::max();
  /// Others went on before its reply came.
  bool blocked = false;

  [[nodiscard]] bool conflicts(const Step& other) const {
    return request.footprint.conflicts(other.request.footprint);
  }
  /// Whether it may have been sent because of that reply.
  [[nodiscard]] bool came_after_reply_to(const Step& other) const { return other.done <= arrived; }
};

struct Trace {
  /// In order of delivery.
  std::vector<Step> steps;
  /// The first ordered entry that did not go in its turn.
  size_t missed = none;
  /// A request was still held when its connection or the run ended.
  bool abandoned = false;
  /// Why requests may have passed that are no steps. Empty if none did.
  std::string blind;

  [[nodiscard]] bool followed() const { return missed == none; }
  /// The next step on its connection, if that came while it was held; else null.
  [[nodiscard]] const Step* queued_behind(size_t step) const;
};

}  // namespace reproof::explore
