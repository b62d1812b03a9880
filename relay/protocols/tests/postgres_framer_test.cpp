#include "relay/protocols/tests/cutter.hpp"

using namespace reproof::relay;
using namespace reproof::relay::test;
using namespace std::string_literals;

namespace {

const char* const not_postgres = "!the bytes are not a PostgreSQL message (TLS?)";
const std::string version3 = "\0\3\0\0"s;
const auto message = postgres_message;
const std::string ready = message("Z", "I");
const std::string parsed = message("1", "");
const std::string sync_message = message("S", "");
const std::string run = message("B", "\0s\0"s) + message("E", "\0"s) + sync_message;

std::string up(const std::string& bytes) { return Cutter(Protocol::Postgres).up(bytes); }
std::string down(const std::string& bytes) { return Cutter(Protocol::Postgres).down(bytes); }

Cutter started() {
  Cutter postgres(Protocol::Postgres);
  postgres.up(message("", version3));
  postgres.down(ready);
  return postgres;
}

std::string parse(const std::string& sql) { return message("P", "s\0"s + sql + '\0'); }
std::string query(const std::string& sql) { return message("Q", sql + '\0'); }

}  // namespace

TEST_CASE("PostgreSQL: a message is cut only when it is whole") {
  check_waits_for_whole(Protocol::Postgres, Direction::Upstream, message("", version3 + "user\0me\0\0"s));
  check_waits_for_whole(Protocol::Postgres, Direction::Downstream, message("Z", "I"));
  check_waits_for_whole(Protocol::Postgres, Direction::Downstream, message("1", ""));
  CHECK(started().up("Q\0\0\0\x20SELECT"s) == "wait");
}

TEST_CASE("PostgreSQL: a connection opens with a known code and at most 10,000 bytes after its length") {
  CHECK(up(message("",
                   "\x04\xd2\x16\x2e"
                   "pid.key.")) == "CancelRequest");
  CHECK(up(message("", version3 + std::string(9996, 'x'))) == "StartupMessage");
  CHECK(up(message("", version3 + std::string(9997, 'x'))) == not_postgres);
  CHECK(up(message("", "\0\2\0\0"s)) == not_postgres);
  CHECK(up("\0\0\0\7"s + version3) == not_postgres);
  CHECK(up("G") == not_postgres);
}

TEST_CASE("PostgreSQL: a typed message needs a known type and a length that counts itself") {
  CHECK(down("Q") == not_postgres);
  CHECK(started().up("Z") == not_postgres);
  CHECK(down("Z\0\0\0\3"s) == not_postgres);
  CHECK(down("D\0\xff\xff\xff"s) == "wait");
}

TEST_CASE("PostgreSQL: a request for encryption is answered by one byte or an error") {
  const auto answered = [](const std::string& request, const std::string& answer) {
    Cutter postgres(Protocol::Postgres);
    postgres.up(request);
    return postgres.down(answer);
  };
  CHECK(answered(postgres_ssl_request(), message("E", "\0"s)) == "ErrorResponse");
  CHECK(answered(postgres_ssl_request(), "H") == not_postgres);
  CHECK_THAT(answered(message("", "\x04\xd2\x16\x30"), "G\0"s),
             Has("EncryptionResponse, !the stream is encrypted"));
}

TEST_CASE("PostgreSQL: a statement's name stands for the SQL that the server accepted") {
  Cutter postgres = started();
  CHECK(postgres.up(parse("old") + run) == "Parse old, Bind, Execute old, Sync");
  postgres.down(parsed + ready);

  SECTION("until it is closed") {
    CHECK(postgres.up(message("C", "Ss\0"s) + run) == "Close, Bind, Execute ?, Sync");
    CHECK(postgres.up(parse("new") + run) == "Parse new, Bind, Execute new, Sync");
  }
  SECTION("and not for one that it refused") {
    postgres.up(parse("new") + sync_message);
    CHECK(postgres.up(run) == "Bind, Execute ?, Sync");
    postgres.down(message("E", "\0"s) + ready);
    CHECK(postgres.up(run) == "Bind, Execute old, Sync");
  }
  SECTION("nor for one that a rule dropped") {
    postgres.up(parse("new"));
    postgres.drop_last_request();
    CHECK(postgres.up(run) == "Bind, Execute old, Sync");
  }
  SECTION("until SQL takes the name") {
    postgres.up(
        query(GENERATE("deallocate prepare S", "DISCARD ALL", "DO $$ BEGIN EXECUTE 'DEALLOCATE s'; END $$")));
    postgres.up(query("PREPARE s AS SELECT 1"));
    CHECK(postgres.up(run) == "Bind, Execute ?, Sync");
    CHECK(postgres.up(parse("new") + run) == "Parse new, Bind, Execute ?, Sync");
  }
  SECTION("whatever SQL does to other names") {
    postgres.up(query("DEALLOCATE \"S\"; SELECT 'DISCARD ALL'"));
    CHECK(postgres.up(run) == "Bind, Execute old, Sync");
  }
}

TEST_CASE("PostgreSQL: a cursor that SQL declares is not the portal that had its name") {
  Cutter postgres = started();
  postgres.up(parse("old") + message("B", "c\0s\0"s) + query("DECLARE c CURSOR FOR SELECT 1"));
  CHECK(postgres.up(message("E", "c\0"s)) == "Execute ?");
}

TEST_CASE("PostgreSQL: statements and portals may hold 64 MiB of SQL") {
  const bool portals = GENERATE(false, true);
  Cutter postgres = started();
  std::string large = parse(std::string(size_t{1} << 20, 'x'));
  postgres.up(large);
  // A statement is held twice, as it was proposed and as it awaits its answer or was accepted.
  const char end = portals ? '0' + 62 : '0' + 31;
  for (char name = '0'; name < end; ++name) {
    large[5] = name;
    const std::string cut = portals ? postgres.up(message("B", name + "\0s\0"s)) : postgres.up(large);
    REQUIRE_THAT(cut, Has(portals ? "Bind" : "Parse"));
  }
  CHECK(postgres.up(sync_message) == "!too many statements are prepared");
}
