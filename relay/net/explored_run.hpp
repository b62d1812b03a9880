#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "relay/explore/schedule.hpp"
#include "relay/frame.hpp"
#include "support/environment.hpp"

namespace reproof::relay {

/// A real server, for which an explored run starts a relay.
struct Upstream {
  Protocol protocol = Protocol::Raw;
  std::string address;

  bool operator==(const Upstream&) const = default;
};

/// Throws an Error unless requests to it can be explored.
void validate(const Upstream& upstream);

/// Directs the relays of one run of a command, from a thread of its own: those that it starts for
/// `upstreams`, and any that the command starts.
class ExploredRun {
 public:
  /// Its socket lies in `folder`, which the command must see under the same path.
  ExploredRun(const explore::Schedule& schedule, const std::vector<Upstream>& upstreams,
              const std::filesystem::path& folder);
  ~ExploredRun();

  /// For the command.
  [[nodiscard]] const Environment& variables() const;

  /// Call it once, when the command has ended.
  explore::Trace finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace reproof::relay
