#include "relay/explore/requests/reader.hpp"
#include "relay/tests/samples.hpp"
#include "testing/catch.hpp"

using namespace reproof;
using namespace reproof::explore;
using namespace reproof::relay::test;
using namespace std::string_literals;
using relay::Direction;
using relay::Protocol;

namespace {

class Client {
 public:
  explicit Client(Protocol protocol)
      : framer_(relay::make_framer(protocol)), reader_(make_request_reader(protocol)) {
    if (protocol != Protocol::Postgres) return;
    send(postgres_message("", "\0\3\0\0"s));
    is_answered_by(postgres_message("Z", "I"));
  }

  /// What its last frame means. No frame before it is a request.
  Request send(std::string_view bytes) {
    while (!bytes.empty()) {
      const relay::FrameCut cut = framer_->cut(Direction::Upstream, bytes);
      REQUIRE(cut.size > 0);
      last_ = reader_->from_client(cut, bytes.substr(0, cut.size));
      bytes.remove_prefix(cut.size);
      if (!bytes.empty()) REQUIRE(last_.request.footprint.empty());
    }
    return last_.request;
  }

  bool is_answered_by(std::string_view bytes) {
    const auto reply = reader_->from_server(framer_->cut(Direction::Downstream, bytes), bytes);
    return reply && reply->is_last && !reply->body_follows && reply->ticket == last_.ticket;
  }

 private:
  std::unique_ptr<relay::Framer> framer_;
  std::unique_ptr<RequestReader> reader_;
  ClientFrame last_;
};

bool conflict(Protocol protocol, const std::string& a, const std::string& b) {
  return Client(protocol).send(a).footprint.conflicts(Client(protocol).send(b).footprint);
}

std::string query(const std::string& sql) { return postgres_message("Q", sql + '\0'); }

}  // namespace

TEST_CASE("Redis: commands conflict by their keys, and in doubt") {
  const auto conflicts = [](const std::string& a, const std::string& b) {
    return conflict(Protocol::Redis, a + "\r\n", b + "\r\n");
  };
  CHECK(conflicts("MSET a 1 b 2", "GET b"));
  CHECK_FALSE(conflicts("MSET a c b c", "GET c"));
  CHECK_FALSE(conflicts("GET a", "KEYS *"));
  CHECK(conflicts("SET a 1", "KEYS *"));
  CHECK(conflicts("EVAL script 1 a", "GET b"));
  CHECK(conflicts("MY.COMMAND a", "GET b"));
  CHECK_FALSE(conflicts("FLUSHALL", "PING"));
  CHECK(conflicts("PUBLISH a 1", "PUBLISH b 1"));
  CHECK(conflicts("CLIENT unblock 7", "BLPOP a 0"));
  CHECK_FALSE(conflicts("CLIENT SETNAME a", "BLPOP a 0"));
  CHECK(conflicts("MSET a \"1 2\" b 3", "GET b"));
}

TEST_CASE("Redis: a transaction is one request, which reads what it watched") {
  Client redis(Protocol::Redis);
  redis.send("WATCH w\r\n");
  const Request exec = redis.send("MULTI\r\nSET a 1\r\nGET b\r\nEXEC\r\n");
  CHECK(exec.text == "EXEC SET a, GET b");
  CHECK(exec.footprint.writes == std::vector{hash_of("a")});
  CHECK(exec.footprint.reads == std::vector{hash_of("b"), hash_of("w")});
  for (int earlier = 0; earlier < 4; ++earlier) CHECK_FALSE(redis.is_answered_by("+OK\r\n"));
  CHECK(redis.is_answered_by("*0\r\n"));
}

TEST_CASE("PostgreSQL: only a plain SELECT counts as a read") {
  const auto conflicts = [](const std::string& sql) {
    return conflict(Protocol::Postgres, query(sql), query("TABLE other"));
  };
  CHECK_FALSE(conflicts("SELECT count(*) FROM t WHERE n IN (1, 'UPDATE')"));
  for (const char* sql : {"SELECT n FROM t FOR UPDATE", "SELECT nextval('s')",
                          "WITH d AS (DELETE FROM t) SELECT 1", "BEGIN; CALL p()"})
    CHECK(conflicts(sql));
  for (const char* sql : {"BEGIN", "SELECT 1", "SET x = 1", ";"})
    CHECK(Client(Protocol::Postgres).send(query(sql)).footprint.empty());
}

TEST_CASE("PostgreSQL: whatever takes a transaction's snapshot reads") {
  const std::string first =
      GENERATE(query("SELECT 1"), postgres_message("P", "s\0TABLE t\0\0\0"s) + postgres_message("S", ""));
  Client postgres(Protocol::Postgres);
  CHECK(postgres.send(query("BEGIN ISOLATION LEVEL REPEATABLE READ")).footprint.empty());
  CHECK_FALSE(postgres.send(first).footprint.reads.empty());
  CHECK(postgres.send(query("SELECT 1")).footprint.empty());
  CHECK_FALSE(postgres.send(postgres_message("P", "\0TABLE t\0\0\0"s) + postgres_message("H", "")).has_reply);
}

TEST_CASE("PostgreSQL: a COMMIT writes if its transaction has") {
  Client postgres(Protocol::Postgres);
  postgres.send(query("BEGIN; DELETE FROM t"));
  CHECK(postgres.is_answered_by(postgres_message("Z", "T")));
  CHECK_FALSE(postgres.send(query("COMMIT")).footprint.writes.empty());
  CHECK_FALSE(postgres.is_answered_by(postgres_message("C", "COMMIT\0"s)));
  CHECK(postgres.is_answered_by(postgres_message("Z", "I")));
  CHECK(postgres.send(query("COMMIT")).footprint.writes.empty());
}

TEST_CASE("PostgreSQL: the extended protocol's messages are one request, without literals") {
  const auto message = postgres_message;
  const std::string run =
      message("P", "\0UPDATE t SET p = 'word'\0\0\0"s) + message("B", "\0\0"s) + message("E", "\0"s);
  Client postgres(Protocol::Postgres);
  const bool syncs = GENERATE(true, false);
  CHECK(postgres.send(run + message(syncs ? "S" : "H", "")).text == "UPDATE t SET p = ?");
  CHECK_FALSE(postgres.is_answered_by(message("1", "")));
  CHECK(postgres.is_answered_by(message("C", "UPDATE 1\0"s)) == !syncs);
  if (!syncs) CHECK(postgres.send(message("S", "")).text == "Sync");
  CHECK(postgres.is_answered_by(message("Z", "I")));
}

TEST_CASE("MongoDB: commands conflict by their collection, and a session is not content") {
  const auto command = [](const std::string& verb, const std::string& collection,
                          const std::string& more = "") {
    return op_msg(1, 0, bson_string(verb, collection) + more);
  };
  const auto conflicts = [&](const std::string& other) {
    return conflict(Protocol::Mongodb, command("update", "a"), other);
  };
  CHECK(conflicts(command("find", "a")));
  CHECK_FALSE(conflicts(command("insert", "b")));
  CHECK_FALSE(conflicts(command("hello", "")));
  CHECK(conflicts(command("aggregate", "b", bson_string("$lookup", "a"))));
  CHECK(conflicts(command("commitTransaction", "")));
  CHECK(conflicts(command("getMore", "", bson_string("collection", "$cmd.aggregate"))));
  const auto mark = [&](const std::string& field, const std::string& value) {
    return Client(Protocol::Mongodb).send(command("find", "a", bson_string(field, value))).mark;
  };
  CHECK(mark("lsid", "1") == mark("lsid", "2"));
  CHECK(mark("filter", "1") != mark("filter", "2"));
}

TEST_CASE("NATS: a request ends with the message to its inbox, and a bucket's keys are apart") {
  Client nats(Protocol::Nats);
  CHECK(nats.send("SUB _INBOX.x.* 1\r\nPING\r\nPUB $KV.b.k _INBOX.x.1 0\r\n\r\n").has_reply);
  CHECK_FALSE(nats.is_answered_by("MSG _INBOX.x.2 1 0\r\n\r\n"));
  CHECK(nats.is_answered_by("MSG _INBOX.x.1 1 0\r\n\r\n"));
  CHECK_FALSE(nats.send("PUB jobs 0\r\n\r\n").has_reply);
  CHECK(nats.is_answered_by("PONG\r\n"));
  const auto conflicts = [](const std::string& subject) {
    return conflict(Protocol::Nats, "PUB $KV.b.k 0\r\n\r\n", "PUB " + subject + " 0\r\n\r\n");
  };
  CHECK(conflicts("$JS.API.DIRECT.GET.KV_b.$KV.b.k"));
  CHECK(conflicts("$JS.API.DIRECT.GET.KV_b.$KV.b.*"));
  CHECK_FALSE(conflicts("$KV.b.other"));
  nats.send("SUB jobs workers 2\r\n");
  CHECK(nats.send("UNSUB 1\r\n").footprint.empty());
  CHECK_FALSE(nats.send("UNSUB 2\r\n").footprint.empty());
}

TEST_CASE("HTTP: a request ends with its response's body") {
  Client http(Protocol::Http);
  http.send("GET /a HTTP/1.1\r\n\r\n");
  CHECK_FALSE(http.is_answered_by("HTTP/1.1 103 Hints\r\n\r\n"));
  CHECK_FALSE(http.is_answered_by("HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\n"));
  CHECK(http.is_answered_by("1"));
}

TEST_CASE("HTTP and lines: all but two reads conflict, and no payload is kept") {
  CHECK_FALSE(conflict(Protocol::Http, "GET /a HTTP/1.1\r\n\r\n", "HEAD /a HTTP/1.1\r\n\r\n"));
  CHECK(conflict(Protocol::Http, "GET /a HTTP/1.1\r\n\r\n", "POST /b HTTP/1.1\r\n\r\n"));
  CHECK(Client(Protocol::Http).send("GET /a?key=word HTTP/1.1\r\n\r\n").text == "GET /a");
  CHECK(conflict(Protocol::Lines, "a\n", "b\n"));
  CHECK(Client(Protocol::Lines).send("AUTH word\n").text == "AUTH");
}
