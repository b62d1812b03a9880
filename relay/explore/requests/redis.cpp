// A transaction is one request: the server only queues what lies between MULTI and EXEC.

#include <utility>

#include "relay/explore/requests/reader.hpp"
#include "relay/protocols/redis_commands.hpp"

namespace reproof::explore {
namespace {

Footprint redis_footprint(const relay::RedisCommand* command, std::string_view bytes) {
  using Access = relay::RedisCommand::Access;
  if (command == nullptr || command->access == Access::WritesAny) return Footprint::writing_any();
  if (command->access == Access::ReadsAny) return Footprint::reading_any();
  Footprint named;
  for (const std::string_view key : relay::keys_of(*command, relay::redis_words(bytes)))
    (command->access == Access::Reads ? named.reads : named.writes).push_back(hash_of(key));
  Footprint bounded;
  bounded.add(named);
  return bounded;
}

bool may_block_in_redis(std::string_view verb) {
  return verb.starts_with("BL") || verb.starts_with("BR") || verb.starts_with("BZ") ||
         verb.starts_with("XREAD") || verb.starts_with("WAIT");
}

class RedisReader final : public RequestReader {
 public:
  ClientFrame from_client(const relay::FrameCut& frame, std::string_view bytes) override {
    const std::string_view verb = frame.verb;
    if (verb.empty()) return {};
    const relay::RedisCommand* command = frame.subject_unknown ? nullptr : relay::find_redis_command(verb);
    ClientFrame read = single_frame(relay::Protocol::Redis, frame, bytes, redis_footprint(command, bytes));
    Request& request = read.request;
    // Without a ticket, it may have no reply.
    request.may_block = command == nullptr || may_block_in_redis(verb) || frame.exchange == 0;
    if (verb == "DISCARD" || verb == "RESET") queued_.reset();
    if (verb == "DISCARD" || verb == "RESET" || (verb == "UNWATCH" && !queued_)) watched_ = {};
    if (verb == "MULTI") {
      queued_.emplace();
    } else if (verb == "EXEC" && queued_) {
      request = *std::exchange(queued_, std::nullopt);
      request.text = request_text("EXEC" + request.text);
      request.footprint.add(std::exchange(watched_, {}));
      request.may_block = false;
    } else if (queued_) {
      queued_->text = request_text(queued_->text + (queued_->text.empty() ? " " : ", ") + request.text);
      queued_->mark = mark_of(hash_of(bytes, queued_->mark));
      queued_->footprint.add(request.footprint);
      return {};
    } else if (verb == "WATCH") {
      watched_.add(request.footprint);
    }
    return read;
  }

 private:
  std::optional<Request> queued_;
  Footprint watched_;
};

}  // namespace

std::unique_ptr<RequestReader> make_redis_reader() { return std::make_unique<RedisReader>(); }

}  // namespace reproof::explore
