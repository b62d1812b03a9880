#pragma once

#include <functional>
#include <optional>
#include <string>

#include "relay/relay.hpp"

namespace reproof::relay {

struct ServeOptions {
  /// Without one, every proxy is made through the control API.
  std::optional<ProxyOptions> proxy;
  std::string control = "127.0.0.1:0";
  /// Given a line of JSON with the real addresses, once they accept connections.
  std::function<void(const std::string&)> on_ready;
  std::function<void(const std::string&)> on_warning;
};

/// Serves the proxy and the control API on this thread, until SIGINT or SIGTERM.
void serve(const ServeOptions& options);

}  // namespace reproof::relay
