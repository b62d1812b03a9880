#include "smoke/servers.hpp"

#include "smoke/tests/client.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"

using namespace reproof::smoke;

TEST_CASE("two NATS servers run side by side, with JetStream") {
  const NatsServer one;
  const NatsServer two;
  CHECK(one.port() != two.port());
  CHECK(one.url() == "nats://" + one.address());
  CHECK(Client(one.port()).receives("\"jetstream\":true"));
  CHECK(Client(two.port()).receives("\"jetstream\":true"));
}

TEST_CASE("mongod answers on its port") {
  if (!Mongod::available() && !reproof::testing::skip("no mongod")) return;
  const Mongod server;
  const Client client(server.port());
  REQUIRE(client.connected());
  using namespace std::string_view_literals;
  const auto header = "\x34\0\0\0\1\0\0\0\0\0\0\0\xdd\x07\0\0"sv;
  const auto hello = "\0\0\0\0\0\x1f\0\0\0\x10hello\0\1\0\0\0\2$db\0\6\0\0\0admin\0\0"sv;
  REQUIRE((client.send(header) && client.send(hello)));
  CHECK(client.receives("isWritablePrimary"));
}
