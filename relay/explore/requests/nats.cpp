// A key of a key-value bucket is a key. Any two other messages may meet at one subscriber.

#include <set>

#include "relay/explore/requests/reader.hpp"
#include "relay/scanning.hpp"

namespace reproof::explore {
namespace {

Footprint nats_footprint(std::string_view subject) {
  if (subject.starts_with("$KV.")) return {.writes = {hash_of(subject)}};
  if (subject.starts_with("$JS.API.DIRECT.GET.")) {
    const size_t key = subject.find(".$KV.");
    return key == relay::npos || subject.find_first_of("*>") != relay::npos
               ? Footprint::reading_any()
               : Footprint{.reads = {hash_of(subject.substr(key + 1))}};
  }
  for (const char* query :
       {"$JS.API.INFO", "$JS.API.STREAM.INFO.", "$JS.API.STREAM.MSG.GET.", "$JS.API.CONSUMER.INFO."}) {
    if (subject.starts_with(query)) return Footprint::reading_any();
  }
  return Footprint::writing_any();
}

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::string_view word; !(word = relay::take_word(line)).empty();) words.push_back(word);
  return words;
}

class NatsReader final : public RequestReader {
 public:
  ClientFrame from_client(const relay::FrameCut& frame, std::string_view bytes) override {
    const bool subscribes = frame.verb == "SUB";
    const size_t line_end = bytes.find('\n');
    if (frame.subject.starts_with("_INBOX.")) return {};
    const std::vector<std::string_view> words = words_of(relay::without_line_end(bytes.substr(0, line_end)));
    if (subscribes) subscriptions_.emplace(words.back());
    const bool unsubscribes =
        frame.verb == "UNSUB" && words.size() > 1 && subscriptions_.erase(std::string(words[1])) > 0;
    const bool publishes = frame.verb.ends_with("PUB");
    if (!subscribes && !unsubscribes && !publishes) return {};
    ClientFrame read = single_frame(relay::Protocol::Nats, frame, bytes.substr(line_end),
                                    publishes ? nats_footprint(frame.subject) : Footprint::writing_any());
    const std::string_view reply =
        publishes && words.size() == (frame.verb == "PUB" ? 4U : 5U) ? words[2] : "";
    read.request.has_reply = !reply.empty();
    read.ticket = reply.empty() ? 0 : hash_of(reply);
    return read;
  }

  std::optional<ServerFrame> from_server(const relay::FrameCut& frame, std::string_view /*bytes*/) override {
    if (frame.verb == "PONG") return ServerFrame{};
    if (frame.verb.ends_with("MSG")) return ServerFrame{hash_of(frame.subject)};
    return std::nullopt;
  }

 private:
  /// Their ids, but for those of inboxes.
  std::set<std::string> subscriptions_;
};

}  // namespace

std::unique_ptr<RequestReader> make_nats_reader() { return std::make_unique<NatsReader>(); }

}  // namespace reproof::explore
