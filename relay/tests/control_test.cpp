// `reproof relay`, from outside.

#include <nlohmann/json.hpp>

#include <sys/resource.h>

#include <csignal>
#include <future>

#include "relay/recording/timeline_file.hpp"
#include "relay/recording/wire_tally.hpp"
#include "relay/tests/programs.hpp"
#include "relay/tests/sockets.hpp"
#include "support/temp_dir.hpp"
#include "testing/catch.hpp"
#include "testing/locations.hpp"

using namespace reproof;
using namespace reproof::relay::test;
using Json = nlohmann::json;

namespace {

Command relay_command(std::vector<std::string> arguments, const std::string& wire_dir = "") {
  arguments.insert(arguments.begin(), {testing::bin_dir() / "reproof", "relay"});
  return {.argv = std::move(arguments), .environment = {{wire_dir_variable, wire_dir}}};
}

std::uint16_t port_of(const Json& address) {
  const auto text = address.get<std::string>();
  return static_cast<std::uint16_t>(std::stoi(text.substr(text.rfind(':') + 1)));
}

struct Reply {
  int status;
  Json body;
};

struct Served {
  explicit Served(const std::string& protocol = "lines", const std::string& wire_dir = "")
      : child(relay_command({"--protocol", protocol, "--upstream", upstream.address()}, wire_dir)),
        ready(Json::parse(child.await_ready("control"))) {}

  [[nodiscard]] Reply call(const std::string& method_and_path, const std::string& body = "",
                           const std::string& header = "X: y") const {
    Peer peer = Peer::connect(port_of(ready["control"]));
    peer.send(method_and_path + " HTTP/1.1\r\nConnection: close\r\n" + header +
              "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
    const std::string reply = peer.receive_all();
    const std::string content = reply.substr(reply.find("\r\n\r\n") + 4);
    return {std::stoi(reply.substr(9)), content.empty() ? Json() : Json::parse(content)};
  }

  /// "STATUS message" of a request that must fail.
  [[nodiscard]] std::string refusal(const std::string& method_and_path, const std::string& body = "") const {
    const Reply reply = call(method_and_path, body);
    CHECK(reply.body.at("status").get<int>() == reply.status);
    return std::to_string(reply.status) + " " + reply.body.at("error").get<std::string>();
  }

  void arm(const std::string& rule) const {
    REQUIRE(call("POST /proxies/default/rules", rule).status == 201);
  }
  void poison(const std::string& toxic) const {
    REQUIRE(call("POST /proxies/default/toxics", toxic).status == 200);
  }
  Ends connect() { return {port_of(ready["listen"]), upstream}; }

  Server upstream;
  smoke::Child child;
  Json ready;
};

/// As text, since Catch2 takes any JSON value for a range.
std::string json(const std::string& text) { return Json::parse(text).dump(); }

}  // namespace

TEST_CASE("rules are armed, awaited, released and deleted over HTTP") {
  Served relay;
  auto [client, server] = relay.connect();
  relay.arm(R"({"name": "a b", "action": "hold", "direction": "upstream", "verb": "set"})");
  const std::string rule = "/proxies/default/rules/a%20b";
  auto waiting =
      std::async(std::launch::async, [&] { return relay.call("GET " + rule + "?wait=2&timeoutMs=60000"); });
  client.send("set 1\nset \xff\n");
  CHECK(waiting.get().body.dump() == json(R"({"matched": 2, "held": 2, "seen": 2, "paused": false})"));
  CHECK_THAT(relay.refusal("GET " + rule + "?wait=3&timeoutMs=1"), Has("408 rule \"a b\" matched 2 of 3"));

  CHECK(relay.call("POST " + rule + "/release", R"({"count": 1})").body.dump() == json(R"({"released": 1})"));
  CHECK(server.receive(6) == "set 1\n");
  Json frames = relay.call("GET /proxies/default/frames").body;
  CHECK(frames[0]["fate"].dump() == "\"released\"");
  CHECK(frames[1].erase("time") == 1);
  CHECK(frames[1].dump() == json(R"({"sequence": 2, "connection": 1, "direction": "upstream", "verb": "set",
      "subject": "set \ufffd", "size": 6, "fate": "held", "exchange": 0})"));
  CHECK(relay.call("GET /proxies/default/rules").body.size() == 1);
  CHECK(relay.call("DELETE " + rule).body["matched"].get<int>() == 2);
  CHECK(server.receive(6) == "set \xff\n");
  CHECK_THAT(relay.refusal("GET " + rule), Has("404"));
  CHECK(relay.child.stop().success());
}

TEST_CASE("a count over an unframed stream is an error, and is warned of") {
  Served relay("nats");
  auto [client, server] = relay.connect();
  relay.arm(R"({"name": "r", "action": "count"})");
  client.send("garbage");
  CHECK(server.receive(7) == "garbage");
  CHECK_THAT(relay.refusal("GET /proxies/default/rules/r?wait=1&timeoutMs=600000"),
             Has("409 rule \"r\" has no count"));
  CHECK_THAT(relay.refusal("DELETE /proxies/default/rules/r"), Has("409"));
  CHECK(relay.call("GET /proxies/default/warnings").body.size() == 1);
  CHECK(relay.child.wait_for_line("warning: proxy \"default\": connection 1 cannot be framed"));
}

TEST_CASE("bad requests are refused with their cause") {
  const Served relay;
  const std::string rules = "POST /proxies/default/rules";
  const std::string toxics = "POST /proxies/default/toxics";
  CHECK_THAT(relay.refusal(rules, "{"), Has("400 bad request body"));
  CHECK_THAT(relay.refusal(rules, std::string(100'000, '[')), Has("400 bad request body: it is nested"));
  CHECK_THAT(relay.refusal(rules, std::string(2'000'000, ' ')), Has("413"));
  CHECK_THAT(relay.refusal(rules, R"({"name": "r"})"), Has("400 missing required field: action"));
  CHECK_THAT(relay.refusal(rules, R"({"name": "r", "action": "eat"})"), Has("choose from count, hold"));
  CHECK_THAT(relay.refusal(rules, R"({"name": "r", "action": "count", "subjet": "a"})"),
             Has("nearest is \"subject\""));
  CHECK_THAT(relay.refusal(rules, R"({"name": "r", "action": "drop", "limit": -1})"),
             Has("400 limit must be"));
  CHECK_THAT(relay.refusal(rules, R"({"name": 1, "action": "drop"})"), Has("400 name must be a string"));
  relay.arm(R"({"name": "r", "action": "count"})");
  CHECK_THAT(relay.refusal(rules, R"({"name": "r", "action": "count"})"), Has("409"));
  CHECK_THAT(relay.refusal("GET /proxies/default/rules/r?wait=x"), Has("400 wait must be"));
  CHECK_THAT(relay.refusal("GET /proxies/default/rules/r?wiat=1"), Has("400 the parameters are"));

  CHECK_THAT(relay.refusal(toxics, R"({"type": "acid"})"), Has("400 invalid toxic type"));
  CHECK_THAT(relay.refusal(toxics, R"({"type": "latency", "stream": "up"})"), Has("400"));
  CHECK_THAT(relay.refusal(toxics, R"({"type": "latency", "toxicity": 2})"), Has("400 toxicity"));
  relay.poison(R"({"type": "latency", "unknown": 1})");
  CHECK_THAT(relay.refusal(toxics, R"({"type": "latency"})"), Has("409 toxic already exists"));
  CHECK_THAT(relay.refusal("DELETE /proxies/default/toxics/x"), Has("404 toxic not found"));

  CHECK_THAT(relay.refusal("POST /proxies", R"({"name": "p"})"), Has("400 missing required field: upstream"));
  CHECK_THAT(relay.refusal("POST /populate", "[{}]"), Has("400 missing required field: name at proxy 1"));
  CHECK_THAT(relay.refusal("GET /proxies/x"), Has("404 proxy not found"));
  CHECK_THAT(relay.refusal("GET /x"), Has("404"));
  CHECK_THAT(relay.refusal("PUT /proxies"), Has("405 this route takes GET, POST"));
  CHECK(relay.call("GET /proxies", "", "User-Agent: Mozilla/5.0").status == 403);
}

TEST_CASE("a proxy keeps its connections until it is changed") {
  Served relay;
  Server other;
  const auto populate = [&](const Server& upstream) {
    const Json proxy{
        {"name", "default"}, {"listen", relay.ready["listen"]}, {"upstream", upstream.address()}};
    return relay.call("POST /populate", Json::array({proxy}).dump()).body["proxies"][0];
  };
  auto first = relay.connect();
  populate(relay.upstream);
  first.client.send("kept\n");
  CHECK(first.server.receive(5) == "kept\n");

  CHECK(populate(other)["protocol"].dump() == "\"lines\"");
  CHECK(first.client.receive_all().empty());
  Ends second(port_of(relay.ready["listen"]), other);
  CHECK(relay.call("PATCH /proxies/default", Json{{"upstream", relay.upstream.address()}}.dump()).status ==
        200);
  CHECK(second.client.receive_all().empty());

  CHECK_THAT(relay.refusal("POST /proxies/default", Json{{"listen", other.address()}}.dump()),
             Has("409 cannot listen"));
  CHECK_THAT(relay.refusal("POST /proxies/default", Json{{"upstream", relay.ready["listen"]}}.dump()),
             Has("own address"));
  auto third = relay.connect();
  relay.arm(R"({"name": "r", "action": "count"})");
  auto waiting = std::async(
      std::launch::async, [&] { return relay.call("GET /proxies/default/rules/r?wait=1&timeoutMs=600000"); });
  CHECK(relay.call("DELETE /proxies/default").status == 204);
  CHECK(third.client.receive_all().empty());
  CHECK(waiting.get().status == 404);
}

TEST_CASE("as in Toxiproxy, names ignore case, and populate leaves an equal proxy disabled") {
  const Served relay;
  relay.poison(R"({"Type": "latency", "Attributes": {"LATENCY": 5}})");
  relay.poison(R"({"type": "noop", "stream": "UPSTREAM"})");
  const Json toxics = relay.call("GET /proxies/default/toxics").body;
  CHECK(toxics[0]["name"].dump() == "\"noop_UPSTREAM\"");
  CHECK(toxics[1]["attributes"]["latency"].dump() == "5");

  Json proxy = relay.call("PATCH /proxies/default", R"({"Enabled": false})").body;
  proxy["enabled"] = true;
  CHECK(relay.call("POST /populate", Json::array({proxy}).dump()).body["proxies"][0]["enabled"].dump() ==
        "false");
}

TEST_CASE("toxics reach open connections, and an update loses no data") {
  Served relay("raw");
  auto [client, server] = relay.connect();
  relay.poison(R"({"name": "t", "type": "latency", "attributes": {"latency": 9999999, "jitter": 1}})");
  relay.poison(R"({"type": "slicer", "attributes": {"average_size": 2}})");
  relay.poison(R"({"type": "bandwidth", "attributes": {"rate": 1}})");
  server.send("in slices");
  CHECK(client.is_silent());
  CHECK(relay.call("PATCH /proxies/default/toxics/t", R"({"attributes": {"latency": 0}})").body.dump() ==
        json(R"({"name": "t", "type": "latency", "stream": "downstream", "toxicity": 1.0,
                 "attributes": {"latency": 0, "jitter": 1}})"));
  CHECK(client.receive(9) == "in slices");

  SECTION("reset_peer") {
    relay.poison(R"({"type": "reset_peer"})");
    CHECK(client.is_silent());
    server.send("x");
    CHECK(client.ends_in_reset());
  }
  SECTION("timeout") {
    relay.poison(R"({"type": "timeout"})");
    server.send("lost");
    CHECK(relay.call("POST /reset").status == 204);
    CHECK(client.receive_all().empty());
  }
  SECTION("slow_close") {
    relay.poison(R"({"name": "s", "type": "slow_close", "attributes": {"delay": 9999999}})");
    server.close();
    CHECK(client.is_silent());
    CHECK(relay.call("DELETE /proxies/default/toxics/s").status == 204);
    CHECK(client.receive_all().empty());
  }
}

TEST_CASE("a killed relay has recorded every frame that it forwarded") {
  const TempDir wire;
  Served relay("nats", wire.path());
  auto [client, server] = relay.connect();
  relay.arm(R"({"name": "stall", "action": "hold", "direction": "downstream"})");
  for (int n = 0; n < 2; ++n) {
    client.send("PUB lease 0\r\n\r\n");
    server.receive(15);
  }
  relay.child.signal(SIGKILL);
  relay.child.wait_for_exit();
  CHECK(read_wire_tallies(wire.path()) ==
        std::vector<WireTally>{{"default", "stall", "upstream", "PUB", "lease", 2}});
  const ProxyTimeline timeline = read_timeline(wire.path()).at(0);
  REQUIRE(timeline.frames.size() == 2);
  CHECK(timeline.frames[1] ==
        TimelineFrame{timeline.frames[1].time, 1, "upstream", "PUB", "lease", 15, "forwarded"});
  CHECK(timeline.windows == std::vector<TimelineWindow>{{"stall", "hold"}});
}

TEST_CASE("the timeline shows a held frame and its release inside the rule's window") {
  const TempDir wire;
  Served relay("lines", wire.path());
  auto [client, server] = relay.connect();
  relay.arm(R"({"name": "stall", "action": "hold"})");
  client.send("hello\n");
  REQUIRE(relay.call("GET /proxies/default/rules/stall?wait=1&timeoutMs=60000").status == 200);
  REQUIRE(relay.call("DELETE /proxies/default/rules/stall").status == 200);
  const ProxyTimeline timeline = read_timeline(wire.path()).at(0);
  const TimelineFrame& frame = timeline.frames.at(0);
  CHECK(frame.fate == "held");
  CHECK(frame.time <= frame.released.value());
  CHECK(frame.released.value() <= timeline.windows.at(0).closed.value());
}

TEST_CASE("a thousand connections are served at once") {
  rlimit files{};
  REQUIRE(::getrlimit(RLIMIT_NOFILE, &files) == 0);
  Served relay;
  files.rlim_cur = files.rlim_max;
  REQUIRE(::setrlimit(RLIMIT_NOFILE, &files) == 0);
  relay.arm(R"({"name": "all", "action": "hold"})");
  std::vector<Peer> clients;
  std::vector<Peer> servers;
  for (int n = 0; n < 1000; ++n)
    clients.emplace_back(Peer::connect(port_of(relay.ready["listen"]))).send("hello\n");
  while (servers.size() < clients.size()) servers.push_back(relay.upstream.accept());
  CHECK(relay.call("GET /proxies/default/rules/all?wait=1000&timeoutMs=60000").body["held"].get<int>() ==
        1000);
  CHECK(relay.call("POST /proxies/default/rules/all/release").status == 200);
  CHECK(std::ranges::all_of(servers, [](Peer& server) { return server.receive(6) == "hello\n"; }));
}

TEST_CASE("bad usage exits 2 and names the fault") {
  const auto refusal = [](const std::vector<std::string>& arguments) {
    const Captured result = capture(relay_command(arguments));
    CHECK(result.status.code == 2);
    return result.errors;
  };
  const Server taken;
  CHECK_THAT(refusal({}), Has("give --upstream"));
  CHECK_THAT(refusal({"--upstream", "4222"}), Has("HOST:PORT"));
  CHECK_THAT(refusal({"--upstream", taken.address(), "--protocol", "mongo"}), Has("mongodb"));
  CHECK_THAT(refusal({"--control", taken.address()}), Has("cannot listen on " + taken.address()));
}

TEST_CASE("toxiproxy-node-client drives the relay") {
  if (!have_npm_package("toxiproxy-node-client")) return;
  smoke::Child relay(relay_command({"--control", "127.0.0.1:0"}));
  const auto control = Json::parse(relay.await_ready("control"))["control"].get<std::string>();
  CHECK(output_of(node_script("toxiproxy_client.cjs", {control})) == "done\n");
}
