#include "relay/control/messages.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "support/ascii.hpp"
#include "support/text.hpp"

namespace reproof::relay {
namespace {

using Json = nlohmann::json;

constexpr int max_nesting = 32;
/// The largest whole number that every JSON library can hold.
constexpr double max_count = 9007199254740991.0;

Json parse(std::string_view body) {
  try {
    return Json::parse(body, [](int depth, Json::parse_event_t, Json&) {
      if (depth > max_nesting) throw Error("bad request body: it is nested too deeply");
      return true;
    });
  } catch (const Json::exception& error) {
    throw Error(std::string("bad request body: ") + error.what());
  }
}

/// Subjects are any bytes, and JSON holds only UTF-8.
std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// An object's fields. One that is null counts as left out. As in Toxiproxy, their names ignore case.
class Fields {
 public:
  explicit Fields(const Json& object) : object_(Json::object()) {
    if (!object.is_object()) throw Error(fmt::format("expected a JSON object, not {}", object.type_name()));
    for (const auto& item : object.items()) object_[lower_case(item.key())] = item.value();
  }

  [[nodiscard]] std::optional<std::string> text(const std::string& name) const {
    return get<std::string>(name, &Json::is_string, "a string");
  }

  /// Typed clients send an empty string for a field that was not set.
  [[nodiscard]] std::optional<std::string> word(const std::string& name) const {
    auto value = text(name);
    return value && value->empty() ? std::nullopt : value;
  }

  [[nodiscard]] std::string required(const std::string& name) const {
    auto value = word(name);
    if (!value) throw Error("missing required field: " + name);
    return *value;
  }

  [[nodiscard]] std::optional<bool> flag(const std::string& name) const {
    return get<bool>(name, &Json::is_boolean, "true or false");
  }

  [[nodiscard]] std::optional<double> number(const std::string& name) const {
    return get<double>(name, &Json::is_number, "a number");
  }

  /// Larger ones, which clients send to mean "no end", are clamped.
  [[nodiscard]] std::optional<std::int64_t> count(const std::string& name) const {
    const auto value = number(name);
    if (!value) return std::nullopt;
    if (*value < 0 || *value != std::floor(*value)) throw Error(name + " must be a whole number, 0 or more");
    return static_cast<std::int64_t>(std::min(*value, max_count));
  }

  [[nodiscard]] Fields object(const std::string& name) const {
    return Fields(get<Json>(name, &Json::is_object, "an object").value_or(Json::object()));
  }

  void refuse_all_but(const std::vector<std::string>& known) const {
    for (const auto& item : object_.items()) {
      if (std::ranges::find(known, item.key()) != known.end()) continue;
      const std::string key = shortened(item.key(), 60);
      throw Error(fmt::format("there is no field \"{}\"; the nearest is \"{}\"", key,
                              nearest(key, known).value_or("")));
    }
  }

 private:
  template <typename Value>
  std::optional<Value> get(const std::string& name, bool (Json::*is_right)() const noexcept,
                           const char* kind) const {
    const auto found = object_.find(lower_case(name));
    if (found == object_.end() || found->is_null()) return std::nullopt;
    if (!((*found).*is_right)()) throw Error(fmt::format("{} must be {}", name, kind));
    return std::optional<Value>(std::in_place, found->get<Value>());
  }

  Json object_;
};

ProxyFields proxy_fields(const Fields& fields) {
  ProxyFields proxy{.enabled = fields.flag("enabled")};
  if (const auto listen = fields.word("listen")) proxy.listen = Address::parse(*listen, "listen");
  if (const auto upstream = fields.word("upstream")) proxy.upstream = Address::parse(*upstream, "upstream");
  if (const auto protocol = fields.word("protocol")) proxy.protocol = parse_protocol(*protocol);
  proxy.direct_clients = fields.flag("directClients");
  return proxy;
}

ProxyFields new_proxy_fields(const Fields& fields) {
  ProxyFields proxy = proxy_fields(fields);
  proxy.name = fields.required("name");
  if (!proxy.upstream) throw Error("missing required field: upstream");
  return proxy;
}

Toxic with_settings(Toxic toxic, const Fields& fields) {
  toxic.toxicity = fields.number("toxicity").value_or(toxic.toxicity);
  if (toxic.toxicity < 0 || toxic.toxicity > 1) throw Error("toxicity must be from 0 to 1");
  const Fields attributes = fields.object("attributes");
  for (const std::string& name : toxic_type(toxic.type).attributes) {
    toxic.attributes[name] = attributes.count(name).value_or(toxic.attributes[name]);
  }
  return toxic;
}

Json value_of(const Toxic& toxic) {
  return {{"name", toxic.name},
          {"type", toxic.type},
          {"stream", name_of(toxic.stream)},
          {"toxicity", toxic.toxicity},
          {"attributes", toxic.attributes}};
}

Json value_of(const Rule& rule) {
  Json value{
      {"name", rule.name}, {"action", name_of(rule.action)}, {"verb", rule.verb}, {"subject", rule.subject}};
  if (rule.direction) value["direction"] = name_of(*rule.direction);
  if (rule.limit) value["limit"] = *rule.limit;
  if (rule.action == Action::Delay) value["ms"] = rule.delay.count();
  return value;
}

Json value_of(const Frame& frame) {
  return {{"sequence", frame.sequence},
          {"connection", frame.connection},
          {"direction", name_of(frame.direction)},
          {"verb", frame.verb},
          {"subject", frame.subject},
          {"size", frame.size},
          {"time", std::chrono::floor<std::chrono::milliseconds>(frame.time.time_since_epoch()).count()},
          {"fate", name_of(frame.fate)},
          {"exchange", frame.exchange}};
}

template <typename Item>
Json array_of(const std::vector<Item>& items) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(value_of(item));
  return array;
}

/// In Toxiproxy's order, which has the upstream ones first.
Json value_of(const std::vector<Toxic>& toxics) {
  Json array = Json::array();
  for (const Direction stream : {Direction::Upstream, Direction::Downstream}) {
    for (const Toxic& toxic : toxics) {
      if (toxic.stream == stream) array.push_back(value_of(toxic));
    }
  }
  return array;
}

Json value_of(const Proxy& proxy) {
  return {{"name", proxy.name()},
          {"listen", proxy.listen().text()},
          {"upstream", proxy.upstream().text()},
          {"enabled", proxy.enabled()},
          {"protocol", name_of(proxy.protocol())},
          {"directClients", proxy.direct_clients()},
          {"toxics", value_of(proxy.toxics())}};
}

}  // namespace

ProxyFields read_new_proxy(std::string_view body) { return new_proxy_fields(Fields(parse(body))); }

std::vector<ProxyFields> read_new_proxies(std::string_view body) {
  const Json list = parse(body);
  if (!list.is_array()) throw Error("expected a JSON array of proxies");
  std::vector<ProxyFields> proxies;
  for (const Json& item : list) {
    try {
      proxies.push_back(new_proxy_fields(Fields(item)));
    } catch (const Error& error) {
      throw Error(fmt::format("{} at proxy {}", error.what(), proxies.size() + 1));
    }
  }
  return proxies;
}

ProxyFields read_proxy_update(std::string_view body) { return proxy_fields(Fields(parse(body))); }

Toxic read_new_toxic(std::string_view body) {
  const Fields fields(parse(body));
  Toxic toxic{.type = fields.required("type")};
  const std::string stream = fields.word("stream").value_or("downstream");
  toxic.stream = parse_direction(lower_case(stream));
  toxic.name = fields.word("name").value_or(toxic.type + "_" + stream);
  return with_settings(std::move(toxic), fields);
}

Toxic read_toxic_update(std::string_view body, Toxic toxic) {
  return with_settings(std::move(toxic), Fields(parse(body)));
}

Rule read_rule(std::string_view body) {
  const Fields fields(parse(body));
  // A misspelt "subject" that was ignored would match every frame.
  fields.refuse_all_but({"name", "action", "direction", "verb", "subject", "limit", "ms"});
  Rule rule{.name = fields.required("name"),
            .action = parse_action(fields.required("action")),
            .verb = fields.text("verb").value_or("*"),
            .subject = fields.text("subject").value_or("*"),
            .limit = fields.count("limit"),
            .delay = std::chrono::milliseconds(fields.count("ms").value_or(0)),
            .keep = 0};
  if (const auto direction = fields.text("direction")) rule.direction = parse_direction(*direction);
  return rule;
}

std::optional<std::uint64_t> read_release(std::string_view body) {
  if (trim(body).empty()) return std::nullopt;
  const Fields fields(parse(body));
  fields.refuse_all_but({"count"});
  return fields.count("count");
}

std::string json_of(const Proxy& proxy) { return dump(value_of(proxy)); }

std::string json_of(const std::map<std::string, std::unique_ptr<Proxy>>& proxies) {
  Json object = Json::object();
  for (const auto& [name, proxy] : proxies) object[name] = value_of(*proxy);
  return dump(object);
}

std::string json_of(const std::vector<const Proxy*>& proxies) {
  Json array = Json::array();
  for (const Proxy* proxy : proxies) array.push_back(value_of(*proxy));
  return dump({{"proxies", array}});
}

std::string json_of(const Toxic& toxic) { return dump(value_of(toxic)); }
std::string json_of(const std::vector<Toxic>& toxics) { return dump(value_of(toxics)); }
std::string json_of(const Rule& rule) { return dump(value_of(rule)); }
std::string json_of(const std::vector<Rule>& rules) { return dump(array_of(rules)); }
std::string json_of(const std::vector<Frame>& frames) { return dump(array_of(frames)); }
std::string json_of(const std::vector<std::string>& warnings) { return dump(warnings); }

std::string json_of(const RuleStatus& status) {
  return dump(
      {{"matched", status.matched}, {"held", status.held}, {"seen", status.seen}, {"paused", status.paused}});
}

std::string error_json(int status, const std::string& message) {
  return dump({{"error", message}, {"status", status}});
}

}  // namespace reproof::relay
