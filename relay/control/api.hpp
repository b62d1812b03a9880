#pragma once

#include <map>
#include <memory>
#include <string>

#include "relay/control/http_server.hpp"
#include "relay/control/messages.hpp"
#include "relay/net/proxy.hpp"

namespace reproof::relay {

/// Named proxies behind Toxiproxy's HTTP API, with routes for rules and frames added. Only the loop's thread
/// may use it, and it must live until the loop stops.
class ControlApi {
 public:
  ControlApi(Loop& loop, const Address& address, Proxy::WarningHandler on_warning);

  /// With the real port.
  [[nodiscard]] Address address() const { return server_.address(); }

  Proxy& add_proxy(const ProxyFields& fields);

 private:
  struct Call;
  /// Nothing if it responds later.
  using Answer = std::optional<HttpReply>;

  Answer route(const HttpRequest& request, const Respond& respond);
  Proxy& proxy(const std::string& name);

  Answer version(const Call& call);
  Answer reset(const Call& call);
  Answer populate(const Call& call);
  Answer list_proxies(const Call& call);
  Answer create_proxy(const Call& call);
  Answer show_proxy(const Call& call);
  Answer update_proxy(const Call& call);
  Answer delete_proxy(const Call& call);
  Answer list_toxics(const Call& call);
  Answer create_toxic(const Call& call);
  Answer show_toxic(const Call& call);
  Answer update_toxic(const Call& call);
  Answer delete_toxic(const Call& call);
  Answer list_rules(const Call& call);
  Answer arm_rule(const Call& call);
  Answer show_rule(const Call& call);
  Answer release_rule(const Call& call);
  Answer disarm_rule(const Call& call);
  Answer list_frames(const Call& call);
  Answer list_warnings(const Call& call);

  Loop& loop_;
  Proxy::WarningHandler on_warning_;
  std::map<std::string, std::unique_ptr<Proxy>> proxies_;
  HttpServer server_;
};

}  // namespace reproof::relay
