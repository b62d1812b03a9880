#include "relay/protocols/bson.hpp"
#include "relay/protocols/tests/cutter.hpp"

using namespace reproof::relay;
using namespace reproof::relay::test;
using namespace std::string_literals;

namespace {

const char* const not_mongodb = "!the bytes are not a MongoDB message (TLS?)";
const char* const no_command = "!a MongoDB request holds no command";
const std::string no_flags(4, '\0');

std::string up(const std::string& bytes) { return Cutter(Protocol::Mongodb).up(bytes); }
std::string down(const std::string& bytes) { return Cutter(Protocol::Mongodb).down(bytes); }

std::string query(const std::string& name, const std::string& elements) {
  return mongodb_message(1, 0, 2004, no_flags + name + std::string(9, '\0') + bson_document(elements));
}

std::string names_in(const std::string& document) {
  std::string names;
  BsonReader reader(document);
  while (const auto element = reader.next()) names += element->name;
  return names;
}

}  // namespace

TEST_CASE("BSON: a value of each type is stepped over") {
  const std::string text = "\2\0\0\0x\0"s;
  const std::string empty = bson_document("");
  const std::vector<std::pair<std::string, std::string>> values_by_types = {
      {"\x06\x0a\x7f\xff", ""},
      {"\x08", "\1"},
      {"\x10", std::string(4, 'v')},
      {"\x01\x09\x11\x12", std::string(8, 'v')},
      {"\x07", std::string(12, 'v')},
      {"\x13", std::string(16, 'v')},
      {"\x03\x04", empty},
      {"\x0f", "\x0f\0\0\0"s + text + empty},
      {"\x02\x0d\x0e", text},
      {"\x05", "\2\0\0\0\0vv"s},
      {"\x0c", text + std::string(12, 'v')},
      {"\x0b", "^a\0i\0"s}};
  for (const auto& [types, value] : values_by_types) {
    for (const char type : types) {
      CAPTURE(static_cast<int>(type));
      CHECK(names_in(bson_document(type + "a\0"s + value + bson_string("b", ""))) == "ab");
    }
  }
}

TEST_CASE("BSON: reading stops at a malformed element") {
  const std::string first = bson_string("a", "");
  CHECK(names_in(bson_document(first + "\x20z\0"s + bson_string("b", ""))) == "a");
  CHECK(names_in(bson_document(first + "\x10z\0vvv"s)) == "a");
  CHECK(names_in(bson_document(first).substr(0, 12)).empty());
  CHECK(BsonReader(bson_document(first + bson_string("b", "2"))).find("b")->text() == "2");
  CHECK_FALSE(BsonReader(bson_document(first)).find("b"));
}

TEST_CASE("MongoDB: a message is cut only when it is whole") {
  check_waits_for_whole(Protocol::Mongodb, Direction::Upstream, op_msg(1, 0, bson_string("find", "c")));
  check_waits_for_whole(Protocol::Mongodb, Direction::Downstream, op_msg(2, 1, ""));
}

TEST_CASE("MongoDB: a header is judged as soon as it arrives") {
  CHECK(up("\x0f\0\0\0"s) == not_mongodb);
  CHECK(up("\x10\0\0\0"s) == "wait");
  CHECK(up("\0\0\0\x01"s) == "wait");
  CHECK(up(mongodb_message(1, 0, 1, "reply").substr(0, 16)) == not_mongodb);
  CHECK(down(query("db.c", "").substr(0, 16)) == not_mongodb);
}

TEST_CASE("MongoDB: a request names its command and collection") {
  CHECK(up(query("db.tasks.old", "")) == "find tasks.old");
  CHECK(up(query("db.$cmd", "\x03$query\0"s + bson_document(bson_string("count", "c")))) == "count c");
  CHECK(up(op_msg(1, 0,
                  "\x10"
                  "bulkWrite\0\1\0\0\0"s)) == "bulkWrite ?");
  CHECK(up(mongodb_message(1, 0, 2004, no_flags + "db.c" + std::string(8, '\0'))) == no_command);
  const std::string body = '\0' + bson_document(bson_string("find", "c"));
  CHECK(up(mongodb_message(1, 0, 2013, no_flags + "\x07\4\0\0\0"s + body)) == no_command);
}

TEST_CASE("MongoDB: a reply has a subject only if its request awaits one") {
  Cutter mongodb(Protocol::Mongodb);
  mongodb.up(op_msg(1, 0, bson_string("find", "kept")) + op_msg(2, 0, bson_string("insert", "unheard"), 2));
  mongodb.drop_last_request();
  CHECK(mongodb.down(op_msg(7, 2, "") + op_msg(8, 1, "") + op_msg(9, 1, "")) == "reply, reply kept, reply");
}

TEST_CASE("MongoDB: only a list of hosts is advertised") {
  const auto reply_to_hello = [](const std::string& elements) {
    Cutter mongodb(Protocol::Mongodb);
    mongodb.up(op_msg(1, 0, bson_string("hello", "")));
    return mongodb.down(op_msg(2, 1, elements));
  };
  const std::string host = bson_string("0", "a:1");
  CHECK(reply_to_hello(bson_array("hosts", host)) == "reply @a:1");
  CHECK(reply_to_hello(bson_array("tags", host)) == "reply");
  CHECK(reply_to_hello(bson_string("hosts", host + "text")) == "reply");
}

TEST_CASE("MongoDB: 65,536 requests may be unanswered") {
  const auto framer = make_framer(Protocol::Mongodb);
  std::string request = op_msg(0, 0, bson_string("find", "c"));
  size_t framed = 0;
  for (; framed < 70'000 && framer->cut(Direction::Upstream, request).kind == FrameCut::Kind::Frame;
       ++framed) {
    for (size_t byte = 0; byte < 4; ++byte) request[4 + byte] = static_cast<char>((framed + 1) >> (8 * byte));
  }
  CHECK(framed == 65'536);
}
