#pragma once

#include <functional>
#include <list>
#include <map>
#include <optional>

#include "relay/explore/schedule.hpp"
#include "relay/timing.hpp"

namespace reproof::explore {

/// Leads one run by a schedule, and records its trace. Of two requests that conflict, it lets the second go
/// once the first has been answered or is blocked, so that the trace's order is the server's. It does no I/O.
class Director {
 public:
  struct Delivery {
    std::uint64_t request = 0;
    Fault fault = Fault::None;
  };

  /// `is_busy` tells whether the test is at work, in which case its silence means nothing yet.
  /// `crowding` is how many threads want each core, which keeps a server from a request as much longer.
  explicit Director(Schedule schedule, std::function<bool()> is_busy = {}, int crowding = 1);

  /// `id` and `connection` are unique in the run.
  void arrive(std::uint64_t id, std::uint64_t connection, Request request, relay::Time now);
  void answer(std::uint64_t id, relay::Time now);
  void close(std::uint64_t connection, relay::Time now);
  void note_blind(const std::string& why);

  /// What may go now, in order.
  std::vector<Delivery> advance(relay::Moment& moment);

  [[nodiscard]] Trace trace() const;

 private:
  struct Held {
    std::uint64_t id = 0;
    Step step;
  };

  struct InFlight {
    std::uint64_t id = 0;
    size_t step = 0;
    /// From then on it counts as blocked.
    relay::Time overdue;
  };

  struct Connection {
    size_t last_entry = none;
    size_t last_step = none;
    bool used = false;
    /// A fault is about to end it.
    bool doomed = false;
  };

  struct EntryState {
    bool claimed = false;
    bool skipped = false;
    size_t step = none;
  };

  using HeldAt = std::list<Held>::iterator;

  [[nodiscard]] std::optional<int> distance(const Connection& connection, size_t entry) const;
  [[nodiscard]] size_t best_entry(const Connection& connection, const Request& request) const;
  [[nodiscard]] bool is_leading() const;
  [[nodiscard]] const Entry* entry_of(const Step& step) const;
  [[nodiscard]] Duration since_start(relay::Time time) const;
  bool take_turn(relay::Moment& moment);
  bool is_silent_for(Duration time, relay::Moment& moment);
  bool can_go(const Step& step, relay::Moment& moment);
  HeldAt first_of(std::uint64_t connection);
  void deliver(HeldAt held, relay::Time now);
  void end_flights(const std::function<bool(const InFlight&)>& ends, relay::Time now);

  Schedule schedule_;
  std::function<bool()> is_busy_;
  int crowding_;
  std::vector<EntryState> entries_;
  /// The entry whose turn it is.
  size_t turn_ = 0;
  std::list<Held> held_;
  std::vector<InFlight> in_flight_;
  std::map<std::uint64_t, Connection> connections_;
  std::vector<Delivery> deliveries_;
  Trace trace_;
  size_t arrivals_ = 0;
  relay::Time start_;
  relay::Time last_event_;
};

}  // namespace reproof::explore
