#include "relay/protocols/redaction.hpp"

#include "testing/catch.hpp"

using namespace reproof::relay;

namespace {

std::string sql(const std::string& text) { return redact(Protocol::Postgres, "Query", text).subject; }

std::string line(const std::string& text) {
  return redact(Protocol::Lines, text.substr(0, text.find(' ')), text).text();
}

}  // namespace

TEST_CASE("stored SQL has no string, number or comment") {
  CHECK(sql("CREATE ROLE r PASSWORD 'it''s'") == "CREATE ROLE r PASSWORD ?");
  CHECK(sql("ALTER ROLE \"R\" PASSWORD \"word\"") == "ALTER ROLE \"R\" PASSWORD ?");
  CHECK(sql(R"(SELECT e'a\'b', U&'c', x'1f', 1.5e3, t1.c2, $1)") == "SELECT ?, U&?, x?, ?, t1.c2, $1");
  CHECK(sql("SELECT $$a'$$, $x$ $$ b $x$ FROM t$1") == "SELECT ?, ? FROM t$1");
  CHECK(sql("/* a /* b */ c */ SELECT\n  n -- it's\nFROM t; COMMIT") == "SELECT n FROM t; COMMIT");
}

TEST_CASE("a string whose end is in doubt hides all that follows") {
  CHECK(sql(R"(SELECT 'a\' word ', 'b')") == "SELECT ?");
  CHECK(sql("SELECT 'word") == "SELECT ?");
  CHECK(sql("SELECT $a$word") == "SELECT ?");
  CHECK(sql("SELECT /* word") == "SELECT");
}

TEST_CASE("of a line, only a word that looks like a verb is stored") {
  CHECK(line("AUTH word") == "AUTH");
  CHECK(line("charge 5") == "charge");
  CHECK(line("250 ok") == "250");
  CHECK(line("QUIT") == "QUIT");
  CHECK(line("word") == "?");
  CHECK(line("123") == "?");
  CHECK(line(R"({"password":"word"} x)") == "?");
}

TEST_CASE("a path's parameters and an unknown command's argument are not stored") {
  CHECK(redact(Protocol::Http, "GET", "/a;session=word").text() == "GET /a");
  CHECK(redact(Protocol::Redis, "MY.LOGIN", "word").text() == "MY.LOGIN");
  CHECK(redact(Protocol::Redis, "W0RD", "").text() == "?");
  CHECK(redact(Protocol::Redis, "GET", "key").text() == "GET key");
}
