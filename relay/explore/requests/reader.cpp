#include "relay/explore/requests/reader.hpp"

#include "relay/protocols/redaction.hpp"
#include "support/text.hpp"

namespace reproof::explore {
namespace {

using relay::FrameCut;
using relay::Protocol;

constexpr size_t max_request_text = 200;

/// Any path may stand for any state, so only the method tells something.
class HttpReader final : public RequestReader {
 public:
  ClientFrame from_client(const FrameCut& frame, std::string_view bytes) override {
    const bool reads = frame.verb == "GET" || frame.verb == "HEAD" || frame.verb == "OPTIONS";
    return single_frame(Protocol::Http, frame, bytes.substr(0, bytes.find('\n')),
                        reads ? Footprint::reading_any() : Footprint::writing_any());
  }

  std::optional<ServerFrame> from_server(const FrameCut& frame, std::string_view /*bytes*/) override {
    if (frame.verb.starts_with('1')) return std::nullopt;
    if (frame.kind == FrameCut::Kind::Frame) answering_ = frame.exchange;
    return ServerFrame{.ticket = answering_, .body_follows = frame.continues};
  }

 private:
  std::uint64_t answering_ = 0;
};

class LinesReader final : public RequestReader {
 public:
  ClientFrame from_client(const FrameCut& frame, std::string_view bytes) override {
    return single_frame(Protocol::Lines, frame, bytes, Footprint::writing_any());
  }
};

}  // namespace

std::unique_ptr<RequestReader> make_request_reader(Protocol protocol) {
  switch (protocol) {
    case Protocol::Http:
      return std::make_unique<HttpReader>();
    case Protocol::Lines:
      return std::make_unique<LinesReader>();
    case Protocol::Mongodb:
      return make_mongodb_reader();
    case Protocol::Nats:
      return make_nats_reader();
    case Protocol::Postgres:
      return make_postgres_reader();
    case Protocol::Redis:
      return make_redis_reader();
    case Protocol::Raw:
      break;
  }
  return nullptr;
}

std::string request_text(std::string_view text) { return printable(shortened(text, max_request_text)); }

std::uint8_t mark_of(std::uint64_t hash) { return static_cast<std::uint8_t>(1 + (hash ^ hash >> 32) % 255); }

ClientFrame single_frame(Protocol protocol, const FrameCut& frame, std::string_view content,
                         Footprint footprint) {
  return {.opens = true,
          .closes = true,
          .request = {.text = request_text(relay::redact(protocol, frame.verb, frame.subject).text()),
                      .mark = mark_of(hash_of(content)),
                      .footprint = std::move(footprint)},
          .ticket = frame.exchange};
}

}  // namespace reproof::explore
