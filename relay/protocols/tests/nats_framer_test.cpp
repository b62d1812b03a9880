#include "relay/protocols/tests/cutter.hpp"

using namespace reproof::relay;
using namespace reproof::relay::test;

namespace {

std::string cuts(const std::string& bytes) { return Cutter(Protocol::Nats).up(bytes); }

}  // namespace

TEST_CASE("NATS: an operation is cut only when it is whole") {
  check_waits_for_whole(Protocol::Nats, Direction::Upstream, "PING\r\n");
  check_waits_for_whole(Protocol::Nats, Direction::Upstream, "PUB a 2\r\nhi\r\n");
  Cutter nats(Protocol::Nats);
  CHECK(nats.up("PUB a 2\r\nh") == "wait");
  CHECK(nats.up("i\r\n") == "PUB a");
}

TEST_CASE("NATS: a verb ends at a blank, or without a subject at a line end or JSON") {
  CHECK(cuts("SUB\ta 1\r\nPING\nCONNECT{}\r\n") == "SUB a, PING, CONNECT");
  for (const char* bytes :
       {"PINGS", "SUBa 1\r\n", "SUB\r\n", "PUB 0\r\n", "PUB a b c 0\r\n", "PUB a 1x\r\n"}) {
    CAPTURE(bytes);
    CHECK(cuts(bytes) == "!a NATS control line is malformed");
  }
}

TEST_CASE("NATS: a control line may be 1 MiB, and a frame 16 MiB") {
  const std::string info = "INFO" + std::string((size_t{1} << 20) - 5, ' ');
  CHECK(cuts(info + "\n") == "INFO");
  CHECK(cuts(info + " ") == "!a control line is longer than 1 MiB");
  CHECK(cuts("PUB a 16777198\r\n") == "wait");
  CHECK(cuts("PUB a 16777199\r\n") == "!a frame is larger than 16 MiB");
}

TEST_CASE("NATS: only the addresses in connect_urls are advertised") {
  CHECK(cuts("INFO {\"connect_urls\": [ \"a:1\"]}\r\n") == "INFO @\"a:1\"");
  CHECK(cuts("INFO {\"connect_urls\":[],\"tags\":[\"a\"]}\r\n") == "INFO");
  CHECK(cuts("INFO {\"tags\":[\"a\"]}\r\n") == "INFO");
}
