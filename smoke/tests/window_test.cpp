#include "smoke/window.hpp"

#include "smoke/tests/client.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::smoke;

namespace {

struct Wire {
  Wire() { REQUIRE(round_trip("CONNECT {\"verbose\":false}\r\n")); }
  [[nodiscard]] bool round_trip(const std::string& frames) const {
    return client.send(frames + "PING\r\n") && client.receives("PONG\r\n");
  }

  NatsServer broker;
  relay::Relay proxy = relay_to(broker);
  Client client{proxy.port()};
};

}  // namespace

TEST_CASE_METHOD(Wire, "a window counts only while it is open, and frees its name") {
  const relay::Rule rule{.name = "publishes", .verb = "PUB"};
  Window window(proxy, rule);
  REQUIRE(round_trip("PUB a 0\r\n\r\n"));
  CHECK(window.close().matched == 1);
  REQUIRE(round_trip("PUB a 0\r\n\r\n"));
  CHECK(window.status().matched == 1);
  CHECK_FALSE(window.wait_for(2));
  CHECK(Window(proxy, rule).status().matched == 0);
  CHECK_NOTHROW(Window(proxy, rule));
}

TEST_CASE_METHOD(Wire, "a hold window stops a contender on the wire") {
  Window hold(proxy, {.name = "barrier", .action = relay::Action::Hold, .verb = "PUB"});
  std::atomic<bool> answered = false;
  Contender contender(hold, [&] { answered = round_trip("PUB a 0\r\n\r\n"); });
  CHECK(hold.status().held == 1);
  CHECK_FALSE(answered);
  contender.finish();
  CHECK(answered);
}

TEST_CASE_METHOD(Wire, "an absence passes only beside its control") {
  std::ostringstream out;
  Checks checks("demo", out);
  Absence absence(proxy, {.name = "deletes", .subject = "delete"}, {.name = "reads", .subject = "read"});
  const auto passes = [&] { return absence.check(checks, "no delete", "it reads"); };

  SECTION("with traffic") {
    REQUIRE(round_trip("PUB read 0\r\n\r\n"));
    CHECK(passes());
    CHECK(out.str() == "  ok   it reads\n  ok   no delete\n");
  }
  SECTION("without traffic") {
    CHECK_FALSE(passes());
    CHECK_THAT(out.str(), Has("  FAIL it reads: no match") && !Has("no delete"));
  }
  SECTION("with a forbidden frame") {
    REQUIRE(round_trip("PUB read 0\r\n\r\nPUB delete 0\r\n\r\n"));
    CHECK_FALSE(passes());
    CHECK(out.str() == "  ok   it reads\n  FAIL no delete: 1 frame crossed, first PUB delete\n");
  }
}
