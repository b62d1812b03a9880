#include "relay/tests/samples.hpp"

#include <fmt/format.h>

namespace reproof::relay::test {
namespace {

using namespace std::string_literals;

std::string little(size_t value) {
  return {static_cast<char>(value), static_cast<char>(value >> 8), static_cast<char>(value >> 16),
          static_cast<char>(value >> 24)};
}

std::string big(size_t value) { return little(__builtin_bswap32(static_cast<std::uint32_t>(value))); }

Sample lines() {
  return {{client("set a 1\r\n\n  padded  line\n"), server("ok\n"), client("no line end")},
          {"> set set a 1", ">", "> padded   padded  line", "< ok ok", "> no no line end"}};
}

Sample nats() {
  return {
      {server("INFO {\"server_id\":\"x\",\"connect_urls\":[]} \r\n"),
       client(
           "CONNECT {}\r\nPING\r\nsub a.*  q 1\r\nPUB a.b 14\r\nPUB fake 0\r\n\r\n\r\n"
           "pub\ta.c  _INBOX.1 0 \r\n\r\nHPUB $KV.l.a _INBOX.2 12 14\r\nNATS/1.0\r\n\r\nhi\r\nUNSUB 1\r\n"),
       server("PONG\r\n+OK\r\nMSG a.b 1 2\r\nhi\r\nHMSG a.c 1 r 12 12\r\nNATS/1.0\r\n\r\n\r\n-ERR 'no'\r\n")},
      {"< INFO", "> CONNECT", "> PING", "> SUB a.*", "> PUB a.b", "> PUB a.c", "> HPUB $KV.l.a", "> UNSUB",
       "< PONG", "< +OK", "< MSG a.b", "< HMSG a.c", "< -ERR"}};
}

Sample mongodb() {
  const std::string ok = bson_string("ok", "1");
  const std::string hello = bson_document("\x10isMaster\0"s + little(1));
  const std::string sequence = "updates\0"s + bson_document(bson_string("q", "x"));
  const std::string update = little(0) + "\x01" + little(4 + sequence.size()) + sequence + "\0"s +
                             bson_document(bson_string("update", "tasks"));
  const std::string get_more = "\x12getMore\0"s + little(7) + little(0) + bson_string("collection", "events");
  return {{client(mongodb_message(1, 0, 2004, little(0) + "admin.$cmd\0"s + little(0) + little(1) + hello)),
           server(mongodb_message(90, 1, 1, std::string(20, '\0') + bson_document(ok))),
           client(mongodb_message(2, 0, 2013, update) + op_msg(3, 0, get_more) +
                  op_msg(4, 0, bson_string("insert", "unacknowledged"), 2)),
           server(op_msg(91, 3, ok, 2) + op_msg(92, 2, ok) + op_msg(93, 91, ok))},
          {"> isMaster", "< reply", "> update tasks", "> getMore events", "> insert unacknowledged",
           "< reply events", "< reply tasks", "< reply events"}};
}

Sample redis() {
  return {
      {client(resp_command({"set", "a", "\r\n\r\n"}) + "get  b\r\n\r\n" + resp_command({"AUTH", "secret"}) +
              resp_command({"EVAL", "return 1", "1", "c"}) + resp_command({"EVAL", "return 1", "0", "arg"}) +
              resp_command({"XREAD", "COUNT", "1", "streams", "d", "0"})),
       server("+OK\r\n$-1\r\n-ERR no\r\n>2\r\n+invalidate\r\n*1\r\n$1\r\nb\r\n"
              "|1\r\n+ttl\r\n:3\r\n%1\r\n+k\r\n~2\r\n#t\r\n,1.5\r\n=7\r\ntxt:a\r\n\r\n*2\r\n*-1\r\n*0\r\n"),
       client(resp_command({"SUBSCRIBE", "news"}) + resp_command({"GET", "e"})),
       server("*3\r\n$9\r\nsubscribe\r\n$4\r\nnews\r\n:1\r\n_\r\n")},
      {"> SET a", "> GET b", ">", "> AUTH", "> EVAL c", "> EVAL", "> XREAD d", "< reply a", "< reply b",
       "< reply", "< reply", "< reply c", "< reply", "< reply d", "> SUBSCRIBE news", "> GET e", "< reply",
       "< reply"}};
}

Sample postgres() {
  const auto message = postgres_message;
  return {{client(postgres_ssl_request()), server("N"), client(message("", big(3 << 16) + "user\0me\0\0"s)),
           server(message("R", big(0)) + message("Z", "I")),
           client(message("Q", "SELECT 1\0"s) + message("P", "s\0DELETE FROM t\0\0\0"s) +
                  message("B", "p\0s\0\0\0\0\0\0\0"s) + message("E", "p\0"s + big(0)) +
                  message("C", "Pp\0"s) + message("E", "p\0"s + big(0)) + message("S", "")),
           server(message("D", "\0\0"s) + message("N", "\0"s) + message("C", "SELECT 1\0"s))},
          {"> SSLRequest", "< EncryptionResponse", "> StartupMessage", "< Authentication", "< ReadyForQuery",
           "> Query SELECT 1", "> Parse DELETE FROM t", "> Bind", "> Execute DELETE FROM t", "> Close",
           "> Execute", "> Sync", "< DataRow", "< NoticeResponse", "< CommandComplete"}};
}

Sample http() {
  return {
      {client("POST /a?x=1 HTTP/1.1\r\nHost: h\r\ncontent-length: 19\r\n\r\nGET /x HTTP/1.1\r\n\r\n\r\n"
              "HEAD /b HTTP/1.1\r\n\r\nPUT http://h/c HTTP/1.1\r\nTransfer-Encoding: gzip, Chunked\r\n\r\n"
              "3;x=y\r\n0\r\n\r\n0\r\nTrailer: 1\r\n\r\nGET /d HTTP/1.0\n\n"),
       server("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
              "A\r\n0123456789\r\n0\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n"
              "HTTP/1.1 204 No Content\r\n\r\nHTTP/1.0 404\r\n\r\nHTTP/1.1 200 to the end\r\n\r\n")},
      {"> POST /a", "> HEAD /b", "> PUT /c", "> GET /d", "< 100 /a", "< 200 /a", "< 200 /b", "< 204 /c",
       "< 404 /d"}};
}

}  // namespace

Sample sample_of(Protocol protocol) {
  switch (protocol) {
    case Protocol::Http:
      return http();
    case Protocol::Lines:
      return lines();
    case Protocol::Mongodb:
      return mongodb();
    case Protocol::Nats:
      return nats();
    case Protocol::Postgres:
      return postgres();
    case Protocol::Redis:
      return redis();
    case Protocol::Raw:
      break;
  }
  return {{client("a\nb"), server("\0"s)}, {"> data", "< data"}};
}

std::string resp_command(const std::vector<std::string>& words) {
  std::string bytes = fmt::format("*{}\r\n", words.size());
  for (const std::string& word : words) bytes += fmt::format("${}\r\n{}\r\n", word.size(), word);
  return bytes;
}

std::string bson_string(const std::string& name, const std::string& value) {
  return "\x02" + name + '\0' + little(value.size() + 1) + value + '\0';
}

std::string bson_array(const std::string& name, const std::string& elements) {
  return "\x04" + name + '\0' + bson_document(elements);
}

std::string bson_document(const std::string& elements) {
  return little(elements.size() + 5) + elements + '\0';
}

std::string mongodb_message(std::uint32_t id, std::uint32_t answers, std::uint32_t opcode,
                            const std::string& content) {
  return little(16 + content.size()) + little(id) + little(answers) + little(opcode) + content;
}

std::string op_msg(std::uint32_t id, std::uint32_t answers, const std::string& elements,
                   std::uint32_t flags) {
  return mongodb_message(id, answers, 2013, little(flags) + '\0' + bson_document(elements));
}

std::string postgres_message(const std::string& type, const std::string& content) {
  return type + big(content.size() + 4) + content;
}

std::string postgres_ssl_request() { return postgres_message("", big(80877103)); }

}  // namespace reproof::relay::test
