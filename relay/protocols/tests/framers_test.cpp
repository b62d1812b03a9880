#include "relay/tests/samples.hpp"
#include "testing/catch.hpp"

using namespace reproof::relay;
using namespace reproof::relay::test;
using namespace std::string_literals;

namespace {

using Frames = std::vector<std::string>;

/// The bytes must pass unchanged and be flagged. Returns the warning.
std::string unframeable(Protocol protocol, const Script& script) {
  std::vector<std::string> warnings;
  const Outcome outcome = replay(protocol, script, {.warnings = &warnings});
  CHECK(outcome.unframed);
  CHECK((outcome.upstream == bytes_of(script, Direction::Upstream)));
  CHECK((outcome.downstream == bytes_of(script, Direction::Downstream)));
  return warnings.at(0);
}

std::vector<std::string> warnings_of(Protocol protocol, const Script& script) {
  std::vector<std::string> warnings;
  const bool has_no_count = replay(protocol, script, {.warnings = &warnings}).unframed;
  CHECK(has_no_count == !warnings.empty());
  for (const std::string& warning : warnings) CHECK_THAT(warning, Has("the server advertises"));
  return warnings;
}

}  // namespace

TEST_CASE("each framer names the frames of its sample, whole or a byte at a time") {
  const auto protocol = GENERATE(Protocol::Raw, Protocol::Lines, Protocol::Nats, Protocol::Mongodb,
                                 Protocol::Redis, Protocol::Postgres, Protocol::Http);
  CAPTURE(name_of(protocol));
  const Sample sample = sample_of(protocol);
  CHECK(replay(protocol, sample.script).frames == sample.frames);
  CHECK(warnings_of(protocol, sample.script).empty());
  CHECK(fault_of_split(protocol, sample.script, {1}, Action::Count).empty());
}

TEST_CASE("TLS is flagged from its first bytes in every protocol") {
  const auto protocol = GENERATE(Protocol::Lines, Protocol::Nats, Protocol::Mongodb, Protocol::Redis,
                                 Protocol::Postgres, Protocol::Http);
  CAPTURE(name_of(protocol));
  const std::string hello = "\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03"s + std::string(32, 'r');
  CHECK(make_framer(protocol)->cut(Direction::Upstream, hello).kind == FrameCut::Kind::Unframeable);
  CHECK_THAT(unframeable(protocol, {client(hello), server(hello)}),
             Has("connection 1 cannot be framed upstream"));
}

TEST_CASE("a stream that cannot be framed says why") {
  CHECK_THAT(unframeable(Protocol::Nats, {client("PING\r\nPUB a 99999999999999999999\r\n")}),
             Has("malformed"));
  CHECK_THAT(unframeable(Protocol::Lines, {client("\x1f\x8b\x08\n")}), Has("gzip"));
  CHECK_THAT(unframeable(Protocol::Nats, {client("PUB a 1\r\nabc\r\n")}), Has("not its stated size"));
  CHECK_THAT(unframeable(Protocol::Nats, {client("PUB a 5\r\nab")}), Has("ended inside a frame"));
  CHECK_THAT(unframeable(Protocol::Mongodb, {client(mongodb_message(1, 0, 2012, "zlib"))}),
             Has("compressed"));
  CHECK_THAT(unframeable(Protocol::Mongodb, {client(op_msg(1, 0, ""))}), Has("no command"));
  CHECK_THAT(unframeable(Protocol::Redis, {client("*1\r\n$1\r\nab\r\n")}), Has("not RESP"));
  CHECK_THAT(unframeable(Protocol::Postgres, {client(postgres_ssl_request()), server("S"), client("\x16")}),
             Has("sslmode=disable"));
  CHECK_THAT(unframeable(Protocol::Http, {client("PRI * HTTP/2.0\r\n\r\n")}), Has("HTTP/2"));
  CHECK_THAT(unframeable(Protocol::Http, {client("PUT / HTTP/1.1\r\nContent-Length: 1, 2\r\n\r\nab")}),
             Has("no valid length"));
  CHECK_THAT(
      unframeable(Protocol::Http, {client("GET / HTTP/1.1\r\n\r\n"), server("HTTP/1.1 101 Yes\r\n\r\n"),
                                   client("GET / HTTP/1.1\r\n\r\n")}),
      Has("upgrade"));
}

TEST_CASE("a frame may be 16 MiB and no more") {
  const std::string line = std::string(max_frame_size - 1, 'x') + "\n";
  CHECK_FALSE(replay(Protocol::Lines, {client(line)}, {.read_size = [] { return 65536; }}).unframed);
  CHECK_THAT(unframeable(Protocol::Lines, {client("x" + line)}), Has("16 MiB"));
  CHECK_THAT(unframeable(Protocol::Nats, {client("PUB a 16777216\r\n")}), Has("16 MiB"));
  CHECK_THAT(unframeable(Protocol::Redis, {server("$16777217\r\n")}), Has("16 MiB"));
  CHECK_THAT(unframeable(Protocol::Mongodb, {client("\x01\0\0\x01"s)}), Has("16 MiB"));
  CHECK_THAT(unframeable(Protocol::Postgres, {server("D\x01\0\0\0"s)}), Has("16 MiB"));
}

TEST_CASE("replies are not counted once their requests cannot be read") {
  const Outcome outcome = replay(Protocol::Redis, {client("\x01"), server("+OK\r\n")});
  CHECK(outcome.frames.empty());
  CHECK(outcome.downstream == "+OK\r\n");
}

TEST_CASE("addresses that would bypass the relay raise a warning") {
  CHECK_THAT(
      warnings_of(Protocol::Nats, {server("INFO {\"connect_urls\":[\"[::1]:1\",\"b:2\"],\"x\":[\"y\"]}\r\n")})
          .at(0),
      Has("advertises \"[::1]:1\",\"b:2\"; a client that connects there bypasses the relay"));
  const std::string members =
      bson_string("setName", "rs") + bson_array("hosts", bson_string("0", "a:1") + bson_string("1", "b:2"));
  CHECK_THAT(warnings_of(Protocol::Mongodb,
                         {client(op_msg(1, 0, bson_string("hello", ""))), server(op_msg(9, 1, members))})
                 .at(0),
             Has("advertises a:1, b:2;"));
  CHECK(warnings_of(Protocol::Mongodb,
                    {client(op_msg(1, 0, bson_string("find", "c"))), server(op_msg(9, 1, members))})
            .empty());
  CHECK_THAT(warnings_of(Protocol::Redis, {client("GET a\r\n"), server("-MOVED 1 a:1\r\n")}).at(0),
             Has("advertises a:1;"));
  CHECK(warnings_of(Protocol::Redis, {client("cluster slots\r\n"), server("*0\r\n")}).size() == 1);
  CHECK(warnings_of(Protocol::Redis, {client("sentinel master m\r\n"), server("*0\r\n")}).size() == 1);
  CHECK(warnings_of(Protocol::Redis, {client("GET a\r\n"), server("-REDIRECT a:1\r\n")}).size() == 1);
  CHECK(warnings_of(Protocol::Redis, {client("cluster slots\r\n"), server("-ERR disabled\r\n")}).empty());

  const auto redirect = [](const std::string& location) {
    return warnings_of(Protocol::Http, {client("GET / HTTP/1.1\r\nHost: relay:1\r\n\r\n"),
                                        server("HTTP/1.1 302 Found\r\nLocation: " + location + "\r\n\r\n")});
  };
  CHECK_THAT(redirect("http://real:2/a").at(0), Has("advertises real:2;"));
  CHECK(redirect("http://relay:1/a").empty());
  CHECK(redirect("/a?next=http://real:2").empty());
}

TEST_CASE("replies keep their subjects when requests are dropped or duplicated") {
  const Playback meddling{
      .rules = {
          {.name = "lose", .action = Action::Drop, .subject = "*a"},
          {.name = "twice", .action = Action::Duplicate, .direction = Direction::Upstream, .subject = "*b"}}};
  CHECK(
      replay(Protocol::Redis, {client("GET a\r\nGET b\r\nGET c\r\n"), server(":1\r\n:2\r\n:3\r\n")}, meddling)
          .frames == Frames{"> GET a", "> GET b", "> GET c", "< reply b", "< reply b", "< reply c"});

  const std::string ok = bson_string("ok", "1");
  CHECK(replay(Protocol::Mongodb,
               {client(op_msg(1, 0, bson_string("find", "b"))), server(op_msg(8, 1, ok) + op_msg(9, 1, ok))},
               meddling)
            .frames == Frames{"> find b", "< reply b", "< reply b"});

  const std::string put = "PUT /b HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\n\r\n";
  const std::string done = "HTTP/1.1 204 No Content\r\n\r\n";
  const Outcome http =
      replay(Protocol::Http,
             {client("PUT /a HTTP/1.1\r\nContent-Length: 1\r\n\r\nx" + put), server(done + done)}, meddling);
  CHECK(http.upstream == put + put);
  CHECK(http.frames == Frames{"> PUT /a", "> PUT /b", "< 204 /b", "< 204 /b"});
}
