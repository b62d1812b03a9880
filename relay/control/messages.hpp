#pragma once
// The control API's JSON, to and from plain values. Readers throw an Error that names the field at fault.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "relay/net/proxy.hpp"

namespace reproof::relay {

/// The fields that a request gives for a proxy.
struct ProxyFields {
  std::string name;
  std::optional<Address> listen;
  std::optional<Address> upstream;
  std::optional<bool> enabled;
  std::optional<Protocol> protocol;
  std::optional<bool> direct_clients;
};

/// A new proxy has a name and an upstream.
ProxyFields read_new_proxy(std::string_view body);
std::vector<ProxyFields> read_new_proxies(std::string_view body);
ProxyFields read_proxy_update(std::string_view body);
Toxic read_new_toxic(std::string_view body);
Toxic read_toxic_update(std::string_view body, Toxic toxic);
Rule read_rule(std::string_view body);
/// How many frames to release; nothing for all.
std::optional<std::uint64_t> read_release(std::string_view body);

std::string json_of(const Proxy& proxy);
/// An object, by name.
std::string json_of(const std::map<std::string, std::unique_ptr<Proxy>>& proxies);
/// The answer to /populate.
std::string json_of(const std::vector<const Proxy*>& proxies);
std::string json_of(const Toxic& toxic);
std::string json_of(const std::vector<Toxic>& toxics);
std::string json_of(const Rule& rule);
std::string json_of(const std::vector<Rule>& rules);
std::string json_of(const RuleStatus& status);
std::string json_of(const std::vector<Frame>& frames);
std::string json_of(const std::vector<std::string>& warnings);
std::string error_json(int status, const std::string& message);

}  // namespace reproof::relay
