#pragma once
// A small test with its server, on a clock of its own. It runs under a real Director, or by brute force.

#include <set>

#include "relay/explore/exploration.hpp"

namespace reproof::explore::test {

struct Operation {
  enum class Kind {
    /// Into the actor's value.
    Get,
    /// To the actor's value plus 1.
    Set,
    Increment,
    /// Blocks in the server until the key is above 0, and takes 1 from it.
    Take,
    /// A Set that is sent only if the actor's value is even.
    SetIfEven,
  };

  Kind kind = Kind::Get;
  size_t key = 0;
  /// It is not sent until that actor has finished, which no request shows.
  size_t after = none;
};

struct Actor {
  std::vector<Operation> operations;
  Duration start{0};
};

/// The keys, then what each actor has seen.
using State = std::vector<std::vector<int>>;

struct Model {
  std::vector<Actor> actors;
  /// An actor takes the connection that was given back last, for each request.
  bool pooled = false;
  /// All actors send on one connection, without waiting for each other.
  bool multiplexed = false;
  /// Its keys' names differ in each run.
  bool random_names = false;
};

struct Simulated {
  Trace trace;
  State state;
  /// The longest that an actor waited for a reply.
  Duration longest_wait{0};
};

/// An actor whose connection is cut sends its request again.
Simulated simulate(const Model& model, const Schedule& schedule);

std::set<State> all_outcomes(const Model& model, size_t max_faults);

}  // namespace reproof::explore::test
