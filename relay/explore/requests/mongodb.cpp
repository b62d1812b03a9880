// A collection is one key.

#include <initializer_list>

#include "relay/explore/requests/reader.hpp"
#include "relay/protocols/bson.hpp"
#include "relay/protocols/mongodb.hpp"
#include "relay/scanning.hpp"
#include "support/text.hpp"

namespace reproof::explore {
namespace {

bool is_command(std::string_view verb, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names,
                             [&](std::string_view name) { return relay::equal_ignoring_case(verb, name); });
}

/// A value that only looks like one of the names makes for more conflicts, never for fewer.
bool holds_any(std::string_view message, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](std::string_view name) { return contains(message, name); });
}

Footprint mongodb_footprint(const relay::FrameCut& frame, std::string_view message) {
  if (is_command(frame.verb, {"hello", "isMaster", "ping", "buildInfo", "saslStart", "saslContinue",
                              "authenticate", "logout", "endSessions", "killCursors"})) {
    return {};
  }
  const bool reads = is_command(frame.verb, {"find", "aggregate", "count", "distinct", "getMore"});
  const bool writes = is_command(frame.verb, {"insert", "update", "delete", "findAndModify"});
  if (frame.subject.empty() || !(reads || writes) || (reads && holds_any(message, {"$out", "$merge"})))
    return Footprint::writing_any();
  Footprint footprint;
  (reads ? footprint.reads : footprint.writes).push_back(hash_of(frame.subject));
  // A transaction's first command takes a snapshot of all collections, and `$cmd.` names a cursor on them
  // all.
  if (holds_any(message, {"$lookup", "$graphLookup", "$unionWith", "startTransaction", "$cmd."}))
    footprint.add(Footprint::reading_any());
  return footprint;
}

/// Without the header, the session and the clock.
std::uint64_t content_hash(std::string_view content) {
  const std::string_view body = relay::body_of_message(content);
  if (body.size() < 4) return 0;
  std::uint64_t hash = hash_of(content.substr(0, content.size() - body.size()));
  relay::BsonReader reader(body);
  while (const auto element = reader.next()) {
    if (!is_command(element->name, {"lsid", "txnNumber", "$clusterTime", "$db"}))
      hash = hash_of(element->value, hash);
  }
  return hash_of(body.substr(std::min<size_t>(relay::little_endian32(body, 0), body.size())), hash);
}

class MongodbReader final : public RequestReader {
 public:
  ClientFrame from_client(const relay::FrameCut& frame, std::string_view bytes) override {
    const std::string_view content = bytes.substr(relay::mongodb_header_size);
    ClientFrame read = single_frame(relay::Protocol::Mongodb, frame, "", mongodb_footprint(frame, bytes));
    read.request.mark = mark_of(content_hash(content));
    read.request.has_reply = !relay::has_more_to_come(relay::little_endian32(bytes, 12), content);
    return read;
  }
};

}  // namespace

std::unique_ptr<RequestReader> make_mongodb_reader() { return std::make_unique<MongodbReader>(); }

}  // namespace reproof::explore
