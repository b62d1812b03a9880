#include "relay/relay.hpp"

#include <sys/resource.h>

#include <future>
#include <thread>

#include "relay/net/proxy.hpp"
#include "relay/tests/samples.hpp"
#include "relay/tests/sockets.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::relay;
using namespace reproof::relay::test;
using namespace std::chrono_literals;

namespace {

struct Rig {
  explicit Rig(Protocol protocol = Protocol::Lines)
      : relay({.protocol = protocol, .upstream = upstream.address()}) {}

  Ends connect() { return {relay.port(), upstream}; }
  RuleStatus wait(const std::string& rule, std::uint64_t count) const {
    return relay.wait(rule, count, test_limit).value();
  }

  Server upstream;
  Relay relay;
};

/// While it lives, this process can open no descriptor.
class NoDescriptors {
 public:
  NoDescriptors() {
    ::getrlimit(RLIMIT_NOFILE, &before_);
    const rlimit none{0, before_.rlim_max};
    ::setrlimit(RLIMIT_NOFILE, &none);
  }
  NoDescriptors(const NoDescriptors&) = delete;
  NoDescriptors& operator=(const NoDescriptors&) = delete;
  ~NoDescriptors() { ::setrlimit(RLIMIT_NOFILE, &before_); }

 private:
  rlimit before_{};
};

void pass(Peer& from, Peer& to, const std::string& bytes) {
  from.send(bytes);
  REQUIRE(to.receive(bytes.size()) == bytes);
}

std::string numbered_lines(size_t count, size_t width) {
  std::string text;
  for (size_t n = 0; n < count; ++n) {
    const std::string number = std::to_string(n);
    text += number + std::string(width - number.size() - 1, '.') + "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("any bytes pass unchanged both ways, and so does a half-close") {
  Rig rig(GENERATE(Protocol::Raw, Protocol::Lines, Protocol::Nats, Protocol::Mongodb, Protocol::Redis,
                   Protocol::Postgres, Protocol::Http));
  auto [client, server] = rig.connect();
  std::string noise(3'000'000, '\0');
  for (size_t n = 0; n < noise.size(); ++n) noise[n] = static_cast<char>(n * n / 7);
  for (const auto& [from, to] : {std::pair(&client, &server), std::pair(&server, &client)}) {
    const std::jthread sender([&, peer = from] {
      peer->send(noise);
      peer->half_close();
    });
    CHECK((to->receive_all() == noise));
  }
}

TEST_CASE("a stall holds one direction, its half-close too, and loses nothing") {
  Rig rig;
  auto [client, server] = rig.connect();
  rig.relay.arm({.name = "stall", .action = Action::Hold, .direction = Direction::Downstream});
  server.send("one\ntwo\n");
  server.half_close();
  client.send("still flows\n");
  CHECK(server.receive(12) == "still flows\n");
  CHECK(rig.wait("stall", 2).held == 2);
  CHECK(client.is_silent());

  const RuleStatus last = rig.relay.disarm("stall");
  CHECK(last.matched == 2);
  CHECK(last.seen == 3);
  CHECK(last.frames.at(1).bytes == "two\n");
  CHECK(client.receive_all() == "one\ntwo\n");
  CHECK(rig.relay.recent_frames().size() == 3);
  CHECK_THROWS_WITH(rig.relay.status("stall"), Has("no rule \"stall\""));
}

TEST_CASE("a barrier releases the oldest frame first, across connections") {
  Rig rig;
  auto a = rig.connect();
  auto b = rig.connect();
  rig.relay.arm({.name = "cas", .action = Action::Hold, .verb = "update"});
  b.client.send("find\nupdate b\nbehind\n");
  CHECK(b.server.receive(5) == "find\n");
  rig.wait("cas", 1);
  a.client.send("update a\n");
  rig.wait("cas", 2);

  CHECK(rig.relay.release("cas", 1) == 1);
  CHECK(b.server.receive(16) == "update b\nbehind\n");
  CHECK(a.server.is_silent());
  CHECK(rig.relay.status("cas").held == 1);
  CHECK(rig.relay.recent_frames().at(1).fate == Fate::Released);
  CHECK(rig.relay.recent_frames().at(3).fate == Fate::Held);
  CHECK(rig.relay.release("cas") == 1);
  CHECK(a.server.receive(9) == "update a\n");

  a.client.send("update again\n");
  CHECK(rig.wait("cas", 3).held == 1);
}

TEST_CASE("held frames reach the server after their client has crashed") {
  Rig rig;
  auto [client, server] = rig.connect();
  rig.relay.arm({.name = "stall", .action = Action::Hold});
  client.send("last words\n");
  rig.wait("stall", 1);
  client.reset();
  CHECK(server.is_silent());
  rig.relay.disarm("stall");
  CHECK(server.receive(11) == "last words\n");
  CHECK(server.ends_in_reset());
}

TEST_CASE("close ends both sides after the frames before it") {
  Rig rig;
  auto [client, server] = rig.connect();
  rig.relay.arm({.name = "cut", .action = Action::Close, .verb = "commit"});
  rig.relay.arm({.name = "behind", .action = Action::Duplicate, .verb = "after"});
  client.send("begin\ncommit\nafter\n");
  CHECK(server.receive_all() == "begin\n");
  CHECK(client.receive_all().empty());
  CHECK(rig.relay.disarm("behind").frames.at(0).fate == Fate::Closed);
}

TEST_CASE("a delayed frame arrives no sooner than its delay") {
  Rig rig;
  auto [client, server] = rig.connect();
  rig.relay.arm({.name = "slow", .action = Action::Delay, .delay = 100ms});
  const auto start = std::chrono::steady_clock::now();
  client.send("x\n");
  CHECK(server.receive(2) == "x\n");
  CHECK(std::chrono::steady_clock::now() - start >= 100ms);
}

TEST_CASE("a prompt without a line end gets through") {
  Rig rig;
  auto [client, server] = rig.connect();
  server.send("login: ");
  CHECK(client.receive(7) == "login: ");
}

TEST_CASE("a full buffer pauses the sender and says so") {
  Rig rig;
  auto [client, server] = rig.connect();
  rig.relay.arm({.name = "all", .keep = 0});
  rig.relay.arm({.name = "stall", .action = Action::Hold, .keep = 0});
  const std::string text = numbered_lines(20 * 1024, 1024);
  const std::jthread sender([&, peer = &client] { peer->send(text); });
  const RuleStatus full = rig.wait("stall", 16 * 1024);
  CHECK(full.paused);
  CHECK(full.held <= 16 * 1024 + 64);
  CHECK(rig.relay.status("stall").paused);
  CHECK_THROWS_WITH(rig.relay.status("all"), Has("stopped the relay reading"));
  CHECK_THROWS_WITH(rig.relay.disarm("stall"), Has("stopped the relay reading"));
  CHECK((server.receive(text.size()) == text));
  const RuleStatus all = rig.relay.status("all");
  CHECK(all.matched == 20 * 1024);
  CHECK_FALSE(all.paused);
}

TEST_CASE("a connection that is dropped while it is paused leaves no count") {
  const Server upstream;
  Loop loop;
  Proxy proxy(loop, {.protocol = Protocol::Lines, .upstream = upstream.address()});
  proxy.enable(true);
  proxy.arm({.name = "stall", .action = Action::Hold, .keep = 0});
  Peer client = Peer::connect(proxy.listen().port);
  const std::string text = numbered_lines(16, 1024);
  for (int n = 0; n < 2000 && !proxy.status("stall").paused; ++n) client.send(text);
  proxy.enable(false);
  CHECK_THROWS_WITH(proxy.status("stall"), Has("closed before all of it was read"));
}

TEST_CASE("all connections together hold 64 MiB, and lose nothing") {
  Rig rig;
  rig.relay.arm({.name = "stall", .action = Action::Hold, .keep = 0});
  const std::string text = numbered_lines(12 * 64, 16 * 1024);
  std::vector<Ends> ends;
  while (ends.size() < 8) ends.push_back(rig.connect());
  std::vector<std::jthread> senders;
  senders.reserve(ends.size());
  for (Ends& each : ends) senders.emplace_back([&] { each.client.send(text); });
  rig.wait("stall", 63 * 64);
  while (!rig.relay.status("stall").paused && rig.relay.status("stall").held < 66 * 64) continue;
  CHECK(ends[0].server.is_silent());
  CHECK(rig.relay.status("stall").held < 66 * 64);
  CHECK_THROWS_AS(rig.relay.disarm("stall"), UnreliableCount);
  std::vector<std::future<bool>> whole;
  whole.reserve(ends.size());
  for (Ends& each : ends)
    whole.push_back(std::async(std::launch::async, [&] { return each.server.receive(text.size()) == text; }));
  for (std::future<bool>& each : whole) CHECK(each.get());
}

TEST_CASE("unfinished frames that fill the buffers do not wait for each other") {
  Rig rig;
  rig.relay.arm({.name = "slow", .action = Action::Delay, .delay = 1ms, .keep = 0});
  const std::string line = numbered_lines(1, size_t{15} << 20);
  std::vector<Ends> ends;
  while (ends.size() < 8) ends.push_back(rig.connect());
  std::vector<std::jthread> senders;
  std::vector<std::future<bool>> whole;
  for (Ends& each : ends) {
    senders.emplace_back([&] { each.client.send(line); });
    whole.push_back(std::async(std::launch::async, [&] { return each.server.receive(line.size()) == line; }));
  }
  for (std::future<bool>& each : whole) CHECK(each.get());
}

TEST_CASE("a reset arrives as a reset, behind the bytes before it") {
  Rig rig;
  auto [client, server] = rig.connect();
  server.send("last\n");
  server.reset();
  CHECK(client.receive(5) == "last\n");
  CHECK(client.ends_in_reset());
}

TEST_CASE("the end of a stream waits behind a stall that holds no frame") {
  Rig rig;
  auto [client, server] = rig.connect();
  rig.relay.arm({.name = "stall", .action = Action::Hold, .direction = Direction::Upstream});
  client.half_close();
  CHECK(server.is_silent());
  CHECK(rig.relay.disarm("stall").held == 0);
  CHECK(server.receive_all().empty());
}

TEST_CASE("no rule has a count once the server has advertised a way round the relay") {
  const auto [elsewhere, direct] =
      GENERATE(std::pair(true, false), std::pair(false, false), std::pair(true, true));
  Server upstream;
  Relay relay({.protocol = Protocol::Redis, .upstream = upstream.address(), .direct_clients = direct});
  Ends ends(relay.port(), upstream);
  relay.arm({.name = "before", .verb = "DEL"});
  pass(ends.client, ends.server, "GET k\r\n");
  pass(ends.server, ends.client, "-MOVED 1 " + (elsewhere ? upstream.address() : relay.address()) + "\r\n");
  relay.arm({.name = "after", .verb = "DEL"});
  for (const char* rule : {"before", "after"}) {
    if (elsewhere && !direct) {
      CHECK_THROWS_WITH(relay.status(rule), Has("bypasses the relay"));
    } else {
      CHECK(relay.status(rule).matched == 0);
    }
  }
}

TEST_CASE("a count over garbage fails loudly, and a stall still releases it") {
  Rig rig(Protocol::Nats);
  auto [client, server] = rig.connect();
  rig.relay.arm({.name = "stall", .action = Action::Hold});
  rig.relay.arm({.name = "replies", .direction = Direction::Downstream});
  client.send("\x16\x03\x01 hello");
  CHECK_THROWS_AS(rig.wait("stall", 1), UnreliableCount);
  CHECK(server.is_silent());
  CHECK_THROWS_WITH(rig.relay.disarm("stall"), Has("connection 1 cannot be framed upstream as nats"));
  CHECK(server.receive(9) == "\x16\x03\x01 hello");
  CHECK(rig.relay.disarm("replies").matched == 0);
  CHECK(rig.relay.warnings().size() == 1);
}

TEST_CASE("a wait ends at its limit, on request, or with its rule") {
  Rig rig;
  rig.relay.arm({.name = "none"});
  CHECK_FALSE(rig.relay.wait("none", 1, 10ms));

  const std::stop_source stop;
  auto stopped =
      std::async(std::launch::async, [&] { return rig.relay.wait("none", 1, 24h, stop.get_token()); });
  std::stop_source(stop).request_stop();
  CHECK_FALSE(stopped.get());

  auto orphan = std::async(std::launch::async, [&] { return rig.relay.wait("none", 1, 24h); });
  rig.relay.disarm("none");
  CHECK_THROWS_WITH(orphan.get(), Has("no rule"));
}

TEST_CASE("an upstream is found by name, and a dead one closes its client") {
  auto upstream = std::make_unique<Server>();
  const Relay relay({.upstream = "localhost:" + std::to_string(upstream->port())});
  Ends ends(relay.port(), *upstream);
  ends.client.send("x");
  CHECK(ends.server.receive(1) == "x");

  upstream.reset();
  CHECK(Peer::connect(relay.port()).receive_all().empty());
  CHECK_THAT(relay.warnings().at(0), Has("cannot connect to localhost:"));
}

TEST_CASE("bad options and rules are refused with their cause") {
  Rig rig;
  CHECK_THROWS_WITH(Relay({.upstream = "nats://x:1"}), Has("the upstream must be HOST:PORT"));
  CHECK_THROWS_WITH(Relay({.upstream = "127.0.0.1:70000"}), Has("HOST:PORT"));
  CHECK_THROWS_WITH(Relay({.upstream = rig.upstream.address(), .listen = rig.relay.address()}),
                    Has("cannot listen on"));
  CHECK_THROWS_WITH(rig.relay.arm({}), Has("needs a name"));
  CHECK_THROWS_WITH(rig.relay.arm({.name = "d", .action = Action::Delay}), Has("delay"));
  rig.relay.arm({.name = "twice"});
  CHECK_THROWS_WITH(rig.relay.arm({.name = "twice"}), Has("armed already"));
}

TEST_CASE("a server that replies as it reads gets all that a departed client sent") {
  Rig rig;
  auto [client, server] = rig.connect();
  rig.relay.arm({.name = "stall", .action = Action::Hold, .direction = Direction::Upstream});
  const std::string text = numbered_lines(1000, 1000);
  client.send(text);
  client.close();
  rig.wait("stall", 1000);
  rig.relay.disarm("stall");
  std::string received;
  for (int n = 0; n < 5; ++n) {
    received += server.receive(1000);
    server.send("ok\n");
    std::ignore = rig.relay.warnings();  // Has the relay take in the reply.
  }
  CHECK((received + server.receive_all() == text));
}

TEST_CASE("garbage is known without a line end") {
  for (const auto& [protocol, garbage] :
       {std::pair(Protocol::Http, "a\x01junk"), std::pair(Protocol::Redis, "a\x01junk"),
        std::pair(Protocol::Nats, "PUB\x01junk"), std::pair(Protocol::Lines, "\x1f\x8bjunk")}) {
    Rig rig(protocol);
    auto [client, server] = rig.connect();
    rig.relay.arm({.name = "all"});
    pass(client, server, garbage);
    CHECK_THROWS_AS(rig.relay.status("all"), UnreliableCount);
  }
}

TEST_CASE("a rule that no raw frame can match is refused") {
  Rig rig(Protocol::Raw);
  CHECK_THROWS_WITH(rig.relay.arm({.name = "r", .verb = "PUB"}), Has("set the proxy's protocol"));
  CHECK_THROWS_WITH(rig.relay.arm({.name = "r", .subject = "a"}), Has("can never match"));
  CHECK_NOTHROW(rig.relay.arm({.name = "r", .verb = "data"}));
}

TEST_CASE("HTTP and Redis verb patterns match in either case") {
  const bool http = GENERATE(true, false);
  Rig rig(http ? Protocol::Http : Protocol::Redis);
  auto [client, server] = rig.connect();
  rig.relay.arm({.name = "r", .verb = http ? "get" : "r*"});
  pass(client, server, http ? "GET / HTTP/1.1\r\n\r\n" : "RPUSH k v\r\n");
  pass(server, client, http ? "HTTP/1.1 204 No Content\r\n\r\n" : ":1\r\n");
  CHECK(rig.relay.status("r").matched == (http ? 1 : 2));
}

TEST_CASE("a rule with a subject has no count over a frame whose subject is unknown") {
  const bool redis = GENERATE(true, false);
  Rig rig(redis ? Protocol::Redis : Protocol::Mongodb);
  auto [client, server] = rig.connect();
  rig.relay.arm({.name = "subject", .verb = "reply", .subject = "k"});
  rig.relay.arm({.name = "other verb", .verb = "find", .subject = "k"});
  rig.relay.arm({.name = "any subject"});
  pass(client, server, redis ? "UNSUBSCRIBE\r\n" : op_msg(1, 0, bson_string("bulkWrite", "")));
  pass(server, client, redis ? ":0\r\n" : op_msg(2, 1, bson_string("ok", "1")));
  CHECK_THROWS_WITH(rig.relay.status("subject"), Has("is unknown"));
  CHECK(rig.relay.status("other verb").matched == 0);
  CHECK(rig.relay.status("any subject").matched == 2);
}

TEST_CASE("a relay that cannot accept connections has no count") {
  Rig rig;
  rig.relay.arm({.name = "all"});
  {
    const NoDescriptors exhausted;
    std::ignore = rig.relay.warnings();
  }
  CHECK_THROWS_WITH(rig.relay.status("all"), Has("cannot accept"));
  CHECK(rig.relay.warnings().size() == 1);
}

TEST_CASE("what was sent before a proxy is disabled is counted") {
  const Server upstream;
  Loop loop;  // It never runs, so only the calls take anything in.
  Proxy proxy(loop, {.protocol = Protocol::Lines, .upstream = upstream.address()});
  proxy.enable(true);
  proxy.arm({.name = "all"});
  Peer client = Peer::connect(proxy.listen().port);
  client.send("a\nb\n");
  proxy.enable(false);
  CHECK(proxy.status("all").matched == 2);
}
