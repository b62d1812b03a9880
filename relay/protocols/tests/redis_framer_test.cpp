#include "relay/protocols/tests/cutter.hpp"

using namespace reproof::relay;
using namespace reproof::relay::test;

namespace {

const char* const not_resp = "!the bytes are not RESP (TLS?)";
const char* const too_large = "!a frame is larger than 16 MiB";

std::string up(const std::string& bytes) { return Cutter(Protocol::Redis).up(bytes); }
std::string down(const std::string& bytes) { return Cutter(Protocol::Redis).down(bytes); }

std::string reply_to(const std::string& command, const std::string& reply) {
  Cutter redis(Protocol::Redis);
  redis.up(command + "\r\n");
  return redis.down(reply + "\r\n");
}

}  // namespace

TEST_CASE("Redis: a value is cut only when it is whole") {
  check_waits_for_whole(Protocol::Redis, Direction::Upstream, resp_command({"GET", "a"}));
  check_waits_for_whole(Protocol::Redis, Direction::Upstream, "GET a\r\n");
  check_waits_for_whole(Protocol::Redis, Direction::Downstream, "*3\r\n$-1\r\n:1\r\n$0\r\n\r\n");
}

TEST_CASE("Redis: lengths and strings end in CRLF") {
  for (const char* bytes : {"$\r\n", "$1x\n", "$1\rx", "$1\r\nab\n", "$1\r\na\rx", "*x\r\n", "x"}) {
    CAPTURE(bytes);
    CHECK(down(bytes) == not_resp);
  }
}

TEST_CASE("Redis: a value may be 16 MiB and no more") {
  CHECK(down("*16777216\r\n") == "wait");
  CHECK(down("$" + std::string(21, '0') + "\r\n\r\n") == "reply");
  CHECK(down("$" + std::string(22, '0')) == too_large);
  std::string line = "+" + std::string(max_frame_size - 3, 'x') + "\r\n";
  CHECK(down(line) == "reply");
  line.back() = 'x';
  CHECK(down(line) == too_large);
  line.front() = 'x';
  CHECK(down(line) == not_resp);
}

TEST_CASE("Redis: an inline command is text of at most 64 KiB") {
  const std::string longest = "PING" + std::string(65'531, ' ');
  CHECK(up(longest + "\n") == "PING");
  CHECK(up(longest) == "wait");
  CHECK(up(longest + " ") == not_resp);
  CHECK(up("\x01") == not_resp);
  CHECK(up("GET \x01") == not_resp);
  CHECK(up("GET \x01\r\n") == not_resp);
}

TEST_CASE("Redis: the subject is the first key, if there is one") {
  CHECK(up("OBJECT ENCODING a\r\nZUNION 2 b c\r\nSELECT 1\r\nGET 0\r\n") ==
        "OBJECT a, ZUNION b, SELECT, GET 0");
  CHECK(up("*3\r\n$3\r\nGET\r\n:1\r\n+a\r\n") == "GET");
  CHECK(up("*2\r\n$3\r\nGET\r\n$-1\r\n") == "GET");
  CHECK(up("*3\r\n$5\r\nXREAD\r\n$-1\r\n$7\r\nSTREAMS\r\n") == "XREAD");
  CHECK(reply_to("\r\n*0\r\nGET a", ":1") == "reply a");
}

TEST_CASE("Redis: a key is found behind counts and options") {
  CHECK(up("MSETEX 1 a v EX 5\r\nEVAL x 00 a\r\nXREADGROUP GROUP streams c STREAMS a >\r\n") ==
        "MSETEX a, EVAL, XREADGROUP a");
  CHECK(up(resp_command({"MIGRATE", "h", "1", "", "0", "9", "AUTH", "keys", "KEYS", "a"})) == "MIGRATE a");
}

TEST_CASE("Redis: the key of an unknown command, or behind quotes, is unknown") {
  CHECK(up("MY.COMMAND a\r\nSET \"a b\" 1\r\nSET a \"b\"\r\n") == "MY.COMMAND a ?, SET \"a ?, SET a");
  CHECK(reply_to("MY.COMMAND a", ":1") == "reply ?");
}

TEST_CASE("Redis: replies lose their subjects once they need not follow requests") {
  CHECK(reply_to("CLIENT REPLY SKIP\r\nGET a", ":1") == "reply ?");
  CHECK(reply_to("CLIENT ID\r\nGET a", ":1\r\n:2") == "reply, reply a");
}

TEST_CASE("Redis: redirections and lists of nodes are advertised") {
  for (const char* command : {"CLUSTER SLOTS", "CLUSTER SHARDS", "CLUSTER NODES", "SENTINEL MASTERS",
                              "SENTINEL REPLICAS m", "sentinel get-master-addr-by-name m"}) {
    CAPTURE(command);
    CHECK(reply_to(command, "*0") == "reply @the addresses of its nodes");
  }
  for (const char* command : {"CLUSTER INFO", "SENTINEL MYID", "ECHO NODES", "ECHO MASTERS"}) {
    CAPTURE(command);
    CHECK(reply_to(command, "*0") == "reply");
  }
  CHECK(reply_to("GET a", "-ASK 1 b:2") == "reply a @b:2");
  CHECK(reply_to("GET a", "-ERR not b:2") == "reply a");
}

TEST_CASE("Redis: unanswered requests may hold 64 MiB") {
  Cutter redis(Protocol::Redis);
  const std::string request = resp_command({"GET", std::string(size_t{1} << 20, 'a')});
  for (int n = 0; n < 64; ++n) REQUIRE_THAT(redis.up(request), Has("GET a"));
  CHECK(redis.up(request) == "!too many requests are unanswered");
}
