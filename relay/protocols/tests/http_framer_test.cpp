#include "relay/protocols/tests/cutter.hpp"

using namespace reproof::relay;
using namespace reproof::relay::test;

namespace {

const char* const not_http = "!the bytes are not HTTP/1 (TLS or HTTP/2?)";
const char* const unsized = "!an HTTP body has no valid length";
constexpr size_t mebibyte = size_t{1} << 20;

std::string up(const std::string& bytes) { return Cutter(Protocol::Http).up(bytes); }
std::string down(const std::string& bytes) { return Cutter(Protocol::Http).down(bytes); }
std::string put(const std::string& fields) { return "PUT /a HTTP/1.1\r\n" + fields + "\r\n\r\n"; }
std::string ok(const std::string& fields) { return "HTTP/1.1 200 OK\r\n" + fields + "\r\n\r\n"; }

}  // namespace

TEST_CASE("HTTP: a head is cut only when it is whole") {
  check_waits_for_whole(Protocol::Http, Direction::Upstream, put("Host: h"));
  check_waits_for_whole(Protocol::Http, Direction::Downstream, ok("Content-Length: 0"));
  CHECK(up("\r") == "wait");
  CHECK(up("\n\r\n" + put("Host: h")) == "+1, +2, PUT /a");
  CHECK(down("\n\r\n" + ok("Content-Length: 0")) == "+1, +2, 200");
}

TEST_CASE("HTTP: other bytes are refused without a wait for the end of a head") {
  for (const char* bytes : {"{", "GE(", "\rG", "GE(T / HTTP/1.1\r\n", "GET /\r\n", "GET / SIP/2.0\r\n"}) {
    CAPTURE(bytes);
    CHECK(up(bytes) == not_http);
  }
  for (const char* bytes : {"S", "HTTP/2", "HTTP/1.1 20\r\n", "HTTP/1.1 2x0\r\n", "\rHTTP/1.1 200 OK\r\n"}) {
    CAPTURE(bytes);
    CHECK(down(bytes) == not_http);
  }
}

TEST_CASE("HTTP: the subject is the target's path") {
  CHECK(up("OPTIONS * HTTP/1.1\r\n\r\n") == "OPTIONS *");
  CHECK(up("GET http://h HTTP/1.1\r\n\r\n") == "GET /");
  CHECK(up("GET http://h?to=/a HTTP/1.1\r\n\r\n") == "GET /");
  CHECK(up("GET /go/http://h/a HTTP/1.1\r\n\r\n") == "GET /go/http://h/a");
  CHECK(down("HTTP/1.1 302 Found\r\nLocation: docs/index\r\n\r\n") == "302");
}

TEST_CASE("HTTP: the fields give a body its length") {
  CHECK(up(put("Content-Length: 2, 2") + "abPU") == "PUT /a, +2, wait");
  CHECK(up(put("Content-Length") + "PU") == "PUT /a, wait");
  CHECK(up(put("Content-Length: x")) == unsized);
  CHECK(down(ok("Content-Length: 1\r\nContent-Length: 2")) == unsized);
  CHECK(down(ok("Content-Length: 1") + "aHT") == "200, +1, wait");
  CHECK(down(ok("Server: s") + "aHT") == "200, +3");
  CHECK(down("HTTP/1.1 304 Not Modified\r\nContent-Length: 2\r\n\r\nHT") == "304, wait");
}

TEST_CASE("HTTP: a transfer coding overrides the length") {
  CHECK(up(put("Transfer-Encoding: chunked\r\nContent-Length: x") + "0\r\n\r\n") == "PUT /a, +3, +2");
  CHECK(up(put("Transfer-Encoding: gzip\r\nContent-Length: 1")) == unsized);
  CHECK(down(ok("Transfer-Encoding: gzip\r\nContent-Length: 1") + "aHT") == "200, +3");
}

TEST_CASE("HTTP: a chunk needs its size and its line end") {
  const std::string head = put("Transfer-Encoding: chunked");
  CHECK(up(head + "2\r") == "PUT /a, wait");
  CHECK(up(head + "zz\r\n") == "PUT /a, !a chunk is malformed");
  CHECK(up(head + "2x\r\n") == "PUT /a, !a chunk is malformed");
  CHECK(up(head + "1\r\nab\r\n") == "PUT /a, +3, +1, !a chunk is malformed");
  CHECK_THAT(up(head + std::string(mebibyte, '0')), Has("longer than 1 MiB"));
  CHECK_THAT(up("GET /" + std::string(mebibyte, 'a')), Has("longer than 1 MiB"));
}

TEST_CASE("HTTP: only a CONNECT that succeeds opens a tunnel") {
  Cutter http(Protocol::Http);
  const std::string connect = "CONNECT h:443 HTTP/1.1\r\n\r\n";
  CHECK(http.up(connect) == "CONNECT h:443");
  CHECK(http.down("HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n") == "407 h:443");
  CHECK(http.up(connect) == "CONNECT h:443");
  CHECK(http.down(ok("Content-Length: x")) == "200 h:443");
  CHECK_THAT(http.up(connect), Has("tunnel"));
}

TEST_CASE("HTTP: a response that nothing asked for has no subject") {
  Cutter http(Protocol::Http);
  http.up(put("Host: h"));
  http.drop_last_request();
  CHECK(http.down("HTTP/1.1 408 Timeout\r\nContent-Length: 0\r\n\r\n") == "408");
}

TEST_CASE("HTTP: unanswered requests may hold 64 MiB") {
  Cutter http(Protocol::Http);
  const std::string request = "GET /" + std::string(mebibyte - 100, 'a') + " HTTP/1.1\r\n\r\n";
  for (int n = 0; n < 65; ++n) REQUIRE_THAT(http.up(request), Has("GET /a"));
  CHECK(http.up(request) == "!too many requests are unanswered");
}

TEST_CASE("HTTP: what follows a refused 100-continue cannot be framed") {
  Cutter http(Protocol::Http);
  http.up(put("Expect: 100-Continue\r\nContent-Length: 2"));
  const std::string refusal = "HTTP/1.1 417 No\r\nContent-Length: 0\r\n\r\n";
  SECTION("refused") {
    http.down("HTTP/1.1 103 Hints\r\n\r\n" + refusal);
    CHECK_THAT(http.up("GET / HTTP/1.1\r\n\r\n"), Has("!after a refused 100-continue"));
  }
  SECTION("allowed first") {
    http.down("HTTP/1.1 100 Continue\r\n\r\n" + refusal);
    CHECK(http.up("ab") == "+2");
  }
  SECTION("begun first") {
    http.up("a");
    http.down(refusal);
    CHECK(http.up("b") == "+1");
  }
}

TEST_CASE("HTTP: a redirect's password is not part of its address") {
  CHECK(down("HTTP/1.1 302 Found\r\nLocation: http://me:word@b/\r\n\r\n") == "302 @b");
}
