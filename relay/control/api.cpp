#include "relay/control/api.hpp"

#include <fmt/format.h>

#include "relay/control/target.hpp"
#include "relay/errors.hpp"
#include "relay/recording/refusals.hpp"
#include "relay/scanning.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof::relay {
namespace {

/// Clients choose their requests by the version, so this is that of the Toxiproxy whose API is served.
constexpr const char* version_json = R"({"version":"2.12.0"})";
constexpr std::uint64_t default_wait_ms = 10'000;

HttpReply failure(int status, const std::string& message) { return {status, error_json(status, message)}; }

/// Lets the runner know that a check which now fails has seen no fault.
HttpReply refusal(int status, std::string_view rule, const std::string& message) {
  try {
    note_refusal(rule);
  } catch (const Error& error) {
    return failure(status, message + "; " + error.what());
  }
  return failure(status, message);
}

/// Responds with what `answer` returns, if anything, or with what it throws. `path` is what was asked for.
template <typename Answer>
void respond_with(const Respond& respond, std::string_view path, const Answer& answer) {
  std::optional<HttpReply> reply;
  try {
    reply = answer();
  } catch (const NotFound& error) {
    reply = failure(404, error.what());
  } catch (const Conflict& error) {
    reply = failure(409, error.what());
  } catch (const UnreliableCount& error) {
    reply = refusal(409, path, error.what());
  } catch (const Error& error) {
    reply = failure(400, error.what());
  } catch (const std::exception& error) {
    reply = failure(500, error.what());
  }
  if (reply) respond(*reply);
}

/// `*` in `path` is any one segment.
bool has_path(const Target& target, std::string_view path) {
  return std::ranges::equal(
      split(path, '/'), target.segments,
      [](std::string_view want, const std::string& have) { return want == "*" || want == have; });
}

std::uint64_t number_in(const Target& target, const std::string& name, std::uint64_t otherwise) {
  const auto found = target.query.find(name);
  if (found == target.query.end()) return otherwise;
  const auto number = whole_number(found->second);
  if (!number) throw Error(name + " must be a whole number, 0 or more");
  return *number;
}

std::vector<Toxic>::iterator find_toxic(std::vector<Toxic>& toxics, const std::string& name) {
  const auto found = std::ranges::find(toxics, name, &Toxic::name);
  if (found == toxics.end()) throw NotFound("toxic not found");
  return found;
}

bool differs(const Proxy& proxy, const ProxyFields& fields) {
  return (fields.listen && !proxy.listens_on(*fields.listen)) || fields.upstream != proxy.upstream() ||
         (fields.protocol && fields.protocol != proxy.protocol()) ||
         (fields.direct_clients && fields.direct_clients != proxy.direct_clients());
}

}  // namespace

struct ControlApi::Call {
  const Target& target;
  const std::string& body;
  const Respond& respond;

  [[nodiscard]] const std::string& proxy() const { return target.segments.at(1); }
  /// The toxic's or the rule's name.
  [[nodiscard]] const std::string& item() const { return target.segments.at(3); }
};

ControlApi::ControlApi(Loop& loop, const Address& address, Proxy::WarningHandler on_warning)
    : loop_(loop),
      on_warning_(std::move(on_warning)),
      server_(loop, address, [this](const HttpRequest& request, const Respond& respond) {
        respond_with(respond, request.target, [&] { return route(request, respond); });
      }) {}

ControlApi::Answer ControlApi::route(const HttpRequest& request, const Respond& respond) {
  struct Route {
    std::string_view method;
    std::string_view path;
    Answer (ControlApi::*handle)(const Call&);
  };
  static constexpr Route routes[]{
      {"GET", "version", &ControlApi::version},
      {"POST", "reset", &ControlApi::reset},
      {"POST", "populate", &ControlApi::populate},
      {"GET", "proxies", &ControlApi::list_proxies},
      {"POST", "proxies", &ControlApi::create_proxy},
      {"GET", "proxies/*", &ControlApi::show_proxy},
      {"POST", "proxies/*", &ControlApi::update_proxy},
      {"PATCH", "proxies/*", &ControlApi::update_proxy},
      {"DELETE", "proxies/*", &ControlApi::delete_proxy},
      {"GET", "proxies/*/toxics", &ControlApi::list_toxics},
      {"POST", "proxies/*/toxics", &ControlApi::create_toxic},
      {"GET", "proxies/*/toxics/*", &ControlApi::show_toxic},
      {"POST", "proxies/*/toxics/*", &ControlApi::update_toxic},
      {"PATCH", "proxies/*/toxics/*", &ControlApi::update_toxic},
      {"DELETE", "proxies/*/toxics/*", &ControlApi::delete_toxic},
      {"GET", "proxies/*/rules", &ControlApi::list_rules},
      {"POST", "proxies/*/rules", &ControlApi::arm_rule},
      {"GET", "proxies/*/rules/*", &ControlApi::show_rule},
      {"DELETE", "proxies/*/rules/*", &ControlApi::disarm_rule},
      {"POST", "proxies/*/rules/*/release", &ControlApi::release_rule},
      {"GET", "proxies/*/frames", &ControlApi::list_frames},
      {"GET", "proxies/*/warnings", &ControlApi::list_warnings},
  };

  // Otherwise any web page could open ports on the machine of whoever views it.
  if (request.user_agent.starts_with("Mozilla/")) return failure(403, "User agent not allowed");
  const Target target = Target::parse(request.target);
  std::vector<std::string> methods;
  for (const Route& entry : routes) {
    if (!has_path(target, entry.path)) continue;
    if (entry.method == request.method) return (this->*entry.handle)({target, request.body, respond});
    methods.emplace_back(entry.method);
  }
  if (methods.empty()) return failure(404, "there is no route " + request.target);
  return failure(405, "this route takes " + join(methods, ", "));
}

Proxy& ControlApi::proxy(const std::string& name) {
  const auto found = proxies_.find(name);
  if (found == proxies_.end()) throw NotFound("proxy not found");
  return *found->second;
}

Proxy& ControlApi::add_proxy(const ProxyFields& fields) {
  if (proxies_.contains(fields.name)) throw Conflict("proxy already exists");
  ProxyOptions options{.name = fields.name,
                       .protocol = fields.protocol.value_or(Protocol::Raw),
                       .upstream = fields.upstream.value().text(),
                       .direct_clients = fields.direct_clients.value_or(false)};
  if (fields.listen) options.listen = fields.listen->text();
  auto added =
      std::make_unique<Proxy>(loop_, options, [this, name = fields.name](const std::string& warning) {
        on_warning_(fmt::format("proxy \"{}\": {}", printable(name), warning));
      });
  added->enable(fields.enabled.value_or(true));
  return *(proxies_[fields.name] = std::move(added));
}

ControlApi::Answer ControlApi::version(const Call& /*call*/) { return HttpReply{200, version_json}; }

ControlApi::Answer ControlApi::reset(const Call& /*call*/) {
  for (const auto& [name, each] : proxies_) each->set_toxics({});
  for (const auto& [name, each] : proxies_) each->enable(true);
  return HttpReply{204, ""};
}

ControlApi::Answer ControlApi::populate(const Call& call) {
  std::vector<ProxyFields> wanted = read_new_proxies(call.body);
  // All that differ go first, so that two proxies can swap ports.
  for (ProxyFields& fields : wanted) {
    const auto old = proxies_.find(fields.name);
    if (old == proxies_.end() || !differs(*old->second, fields)) continue;
    if (!fields.protocol) fields.protocol = old->second->protocol();
    proxies_.erase(old);
  }
  std::vector<const Proxy*> made;
  made.reserve(wanted.size());
  for (const ProxyFields& fields : wanted) {
    made.push_back(proxies_.contains(fields.name) ? &proxy(fields.name) : &add_proxy(fields));
  }
  return HttpReply{201, json_of(made)};
}

ControlApi::Answer ControlApi::list_proxies(const Call& /*call*/) {
  return HttpReply{200, json_of(proxies_)};
}

ControlApi::Answer ControlApi::create_proxy(const Call& call) {
  return HttpReply{201, json_of(add_proxy(read_new_proxy(call.body)))};
}

ControlApi::Answer ControlApi::show_proxy(const Call& call) {
  return HttpReply{200, json_of(proxy(call.proxy()))};
}

ControlApi::Answer ControlApi::update_proxy(const Call& call) {
  Proxy& target = proxy(call.proxy());
  const ProxyFields fields = read_proxy_update(call.body);
  if (fields.protocol && fields.protocol != target.protocol()) {
    throw Error("a proxy's protocol cannot change; delete the proxy and create it again");
  }
  if (fields.direct_clients && fields.direct_clients != target.direct_clients()) {
    throw Error("directClients cannot change; delete the proxy and create it again");
  }
  const Address listen = target.listen();
  const Address upstream = target.upstream();
  const bool enabled = target.enabled();
  try {
    target.configure(fields.listen.value_or(listen), fields.upstream.value_or(upstream),
                     fields.enabled.value_or(enabled));
  } catch (const Error&) {
    target.configure(listen, upstream, enabled);
    throw;
  }
  return HttpReply{200, json_of(target)};
}

ControlApi::Answer ControlApi::delete_proxy(const Call& call) {
  proxies_.erase(std::string(proxy(call.proxy()).name()));
  return HttpReply{204, ""};
}

ControlApi::Answer ControlApi::list_toxics(const Call& call) {
  return HttpReply{200, json_of(proxy(call.proxy()).toxics())};
}

ControlApi::Answer ControlApi::create_toxic(const Call& call) {
  std::vector<Toxic> toxics = proxy(call.proxy()).toxics();
  const Toxic toxic = read_new_toxic(call.body);
  if (std::ranges::count(toxics, toxic.name, &Toxic::name) != 0) throw Conflict("toxic already exists");
  toxics.push_back(toxic);
  proxy(call.proxy()).set_toxics(std::move(toxics));
  return HttpReply{200, json_of(toxic)};
}

ControlApi::Answer ControlApi::show_toxic(const Call& call) {
  std::vector<Toxic> toxics = proxy(call.proxy()).toxics();
  return HttpReply{200, json_of(*find_toxic(toxics, call.item()))};
}

ControlApi::Answer ControlApi::update_toxic(const Call& call) {
  std::vector<Toxic> toxics = proxy(call.proxy()).toxics();
  Toxic& toxic = *find_toxic(toxics, call.item());
  toxic = read_toxic_update(call.body, toxic);
  proxy(call.proxy()).set_toxics(toxics);
  return HttpReply{200, json_of(toxic)};
}

ControlApi::Answer ControlApi::delete_toxic(const Call& call) {
  std::vector<Toxic> toxics = proxy(call.proxy()).toxics();
  toxics.erase(find_toxic(toxics, call.item()));
  proxy(call.proxy()).set_toxics(std::move(toxics));
  return HttpReply{204, ""};
}

ControlApi::Answer ControlApi::list_rules(const Call& call) {
  return HttpReply{200, json_of(proxy(call.proxy()).rules())};
}

ControlApi::Answer ControlApi::arm_rule(const Call& call) {
  Proxy& target = proxy(call.proxy());
  target.arm(read_rule(call.body));
  return HttpReply{201, json_of(target.rules().back())};
}

ControlApi::Answer ControlApi::show_rule(const Call& call) {
  for (const auto& [name, value] : call.target.query) {
    if (name != "wait" && name != "timeoutMs")
      throw Error("the parameters are wait and timeoutMs, not " + name);
  }
  const std::uint64_t count = number_in(call.target, "wait", 0);
  const std::chrono::milliseconds limit(
      std::min<std::uint64_t>(number_in(call.target, "timeoutMs", default_wait_ms), longest_wait.count()));
  // It looks the proxy up afresh, since that may be deleted during the wait.
  const auto answer = [this, name = call.proxy(), rule = call.item(), count, limit]() -> HttpReply {
    const RuleStatus status = proxy(name).status(rule, count);
    if (status.matched >= count) return {200, json_of(status)};
    return refusal(408, name + "/" + rule,
                   fmt::format("rule \"{}\" matched {} of {} frames in {} ms{}", rule, status.matched, count,
                               limit.count(), status.paused ? "; a full buffer has paused its count" : ""));
  };
  proxy(call.proxy()).wait(call.item(), count, limit, [answer, respond = call.respond, rule = call.item()] {
    respond_with(respond, rule, answer);
  });
  return std::nullopt;
}

ControlApi::Answer ControlApi::release_rule(const Call& call) {
  const std::uint64_t released = proxy(call.proxy()).release(call.item(), read_release(call.body));
  return HttpReply{200, fmt::format(R"({{"released":{}}})", released)};
}

ControlApi::Answer ControlApi::disarm_rule(const Call& call) {
  return HttpReply{200, json_of(proxy(call.proxy()).disarm(call.item()))};
}

ControlApi::Answer ControlApi::list_frames(const Call& call) {
  return HttpReply{200, json_of(proxy(call.proxy()).recent_frames())};
}

ControlApi::Answer ControlApi::list_warnings(const Call& call) {
  return HttpReply{200, json_of(proxy(call.proxy()).warnings())};
}

}  // namespace reproof::relay
