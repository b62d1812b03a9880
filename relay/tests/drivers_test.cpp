// Real servers, and their C client libraries.

#include <mongoc/mongoc.h>
#include <nats/nats.h>

#include <algorithm>
#include <future>

#include "relay/relay.hpp"
#include "relay/tests/programs.hpp"
#include "smoke/servers.hpp"
#include "testing/catch.hpp"
#include "testing/installed.hpp"

using namespace reproof;
using namespace reproof::relay;

namespace {

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// `bson_t` without its alignment attribute, of which GCC warns in a template argument.
using Bson = struct _bson_t;

class NatsClient {
 public:
  explicit NatsClient(std::uint16_t port) {
    natsConnection* connection = nullptr;
    const std::string url = smoke::NatsServer::url_at(port);
    // The library allows a connection two seconds, which a loaded machine may not meet at the first try.
    REQUIRE(smoke::wait_until([&] { return natsConnection_ConnectTo(&connection, url.c_str()) == NATS_OK; }));
    connection_.reset(connection);
    natsSubscription* subscription = nullptr;
    REQUIRE(natsConnection_SubscribeSync(&subscription, connection, "jobs.>") == NATS_OK);
    subscription_.reset(subscription);
  }

  void publish(const char* subject, const std::string& data, const char* header = nullptr) {
    natsMsg* message = nullptr;
    REQUIRE(natsMsg_Create(&message, subject, "reply.to", data.data(), static_cast<int>(data.size())) ==
            NATS_OK);
    const Owned<natsMsg> owned(message, natsMsg_Destroy);
    if (header != nullptr) REQUIRE(natsMsgHeader_Set(message, header, "1") == NATS_OK);
    REQUIRE(natsConnection_PublishMsg(connection_.get(), message) == NATS_OK);
  }

  std::string next() {
    natsMsg* message = nullptr;
    REQUIRE(natsSubscription_NextMsg(&message, subscription_.get(), smoke::patience.count()) == NATS_OK);
    const Owned<natsMsg> owned(message, natsMsg_Destroy);
    return {natsMsg_GetData(message), static_cast<size_t>(natsMsg_GetDataLength(message))};
  }

 private:
  Owned<natsConnection> connection_{nullptr, natsConnection_Destroy};
  Owned<natsSubscription> subscription_{nullptr, natsSubscription_Destroy};
};

class MongoClient {
 public:
  explicit MongoClient(const std::string& url) {
    mongoc_init();
    client_.reset(mongoc_client_new(url.c_str()));
  }

  /// The reply as JSON, or the error.
  std::string run(const std::string& json) {
    bson_error_t error;
    const Owned<Bson> command(
        bson_new_from_json(reinterpret_cast<const std::uint8_t*>(json.c_str()), -1, &error), bson_destroy);
    bson_t reply;
    const bool ok = mongoc_client_command_simple(client_.get(), "db", command.get(), nullptr, &reply, &error);
    const Owned<void> text(bson_as_relaxed_extended_json(&reply, nullptr), bson_free);
    bson_destroy(&reply);
    return ok ? static_cast<const char*>(text.get()) : error.message;
  }

  /// Unlike a plain command, this sends its document in a sequence section, and reads through a cursor.
  int insert_and_read(int count) {
    const Owned<mongoc_collection_t> tasks(mongoc_client_get_collection(client_.get(), "db", "tasks"),
                                           mongoc_collection_destroy);
    const Owned<Bson> empty(bson_new(), bson_destroy);
    std::vector<const Bson*> documents(static_cast<size_t>(count), empty.get());
    REQUIRE(mongoc_collection_insert_many(tasks.get(), documents.data(), documents.size(), nullptr, nullptr,
                                          nullptr));
    const Owned<mongoc_cursor_t> cursor(
        mongoc_collection_find_with_opts(tasks.get(), empty.get(), nullptr, nullptr), mongoc_cursor_destroy);
    int found = 0;
    for (const bson_t* document = nullptr; mongoc_cursor_next(cursor.get(), &document);) ++found;
    return found;
  }

 private:
  Owned<mongoc_client_t> client_{nullptr, mongoc_client_destroy};
};

}  // namespace

TEST_CASE("nats-server with libnats") {
  if (!test::have({"nats-server"})) return;
  const smoke::NatsServer nats;
  Relay relay({.protocol = Protocol::Nats, .upstream = nats.address()});
  relay.arm({.name = "jobs", .direction = Direction::Downstream, .subject = "jobs.*"});
  relay.arm({.name = "lose", .action = Action::Drop, .verb = "*PUB", .subject = "jobs.lost"});
  NatsClient client(relay.port());

  const std::string large = "MSG jobs.fake 1 0\r\n\r\n" + std::string(900'000, 'x');
  client.publish("jobs.lost", "never", "Header");
  client.publish("jobs.large", large);
  client.publish("jobs.headed", "last", "Header");
  CHECK((client.next() == large));
  CHECK(client.next() == "last");

  const RuleStatus jobs = relay.disarm("jobs");
  REQUIRE(jobs.matched == 2);
  CHECK(jobs.frames[0].verb == "MSG");
  CHECK(jobs.frames[1].verb == "HMSG");
  CHECK(relay.warnings().empty());
}

TEST_CASE("a clustered nats-server advertises a way round the relay") {
  if (!test::have({"nats-server"})) return;
  const std::string node = "exec " + find_program("nats-server")->string() +
                           " -a 127.0.0.1 -p -1 --cluster_name c --cluster nats://127.0.0.1:-1";
  const auto address_in = [](const std::string& line) { return line.substr(line.rfind(' ') + 1); };
  smoke::Child first(shell(node));
  const std::string address = address_in(first.await_ready("Listening for client connections"));
  const Relay relay({.protocol = Protocol::Nats, .upstream = address});
  const NatsClient client(relay.port());
  CHECK(relay.warnings().empty());

  const smoke::Child second(
      shell(node + " --routes nats://" + address_in(first.await_ready("Listening for route connections"))));
  REQUIRE(smoke::wait_until([&] { return !relay.warnings().empty(); }));
  CHECK_THAT(relay.warnings().front(), Has("advertises \"" + address));
}

TEST_CASE("mongod with libmongoc") {
  if (!smoke::Mongod::available() && !reproof::testing::skip("no mongod")) return;
  const smoke::Mongod mongod;
  Relay relay({.protocol = Protocol::Mongodb, .upstream = mongod.address()});
  const std::string url = smoke::Mongod::url_at(relay.port());

  relay.arm({.name = "tasks", .subject = "tasks"});
  MongoClient client(url);
  CHECK(client.insert_and_read(150) == 150);

  const RuleStatus tasks = relay.disarm("tasks");
  std::vector<std::string> verbs(tasks.frames.size());
  std::ranges::transform(tasks.frames, verbs.begin(), &Frame::verb);
  REQUIRE(verbs == std::vector<std::string>{"insert", "reply", "find", "reply", "getMore", "reply"});
  CHECK(tasks.frames[0].exchange == tasks.frames[1].exchange);

  relay.arm({.name = "cas", .action = Action::Hold, .verb = "delete", .subject = "tasks"});
  auto held = std::async(std::launch::async, [&] {
    return MongoClient(url).run(R"({"delete": "tasks", "deletes": [{"q": {}, "limit": 0}]})");
  });
  CHECK(relay.wait("cas", 1, smoke::patience));
  CHECK_THAT(client.run(R"({"count": "tasks"})"), Has("150"));
  relay.disarm("cas");
  CHECK_THAT(held.get(), Has("150"));
  CHECK(relay.warnings().empty());

  relay.arm({.name = "blind"});
  CHECK_THAT(MongoClient(url + "&compressors=zlib").run(R"({"count": "tasks"})"), Has("\"n\" : 0"));
  CHECK_THROWS_WITH(relay.disarm("blind"), Has("compressed"));
}
