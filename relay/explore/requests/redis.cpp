// A transaction is one request: the server only queues what lies between MULTI and EXEC.

#include <utility>

#include "relay/explore/requests/reader.hpp"
#include "relay/protocols/redis_commands.hpp"
#include "relay/scanning.hpp"

namespace reproof::explore {
namespace {

bool acts_on_other_clients(std::string_view verb, const std::vector<std::string_view>& words) {
  const auto is = [&](std::string_view name) { return relay::equal_ignoring_case(words[1], name); };
  return verb == "CLIENT" && words.size() > 1 &&
         (is("KILL") || is("UNBLOCK") || is("PAUSE") || is("UNPAUSE"));
}

Footprint redis_footprint(const relay::RedisCommand* command, std::string_view verb, std::string_view bytes) {
  using Access = relay::RedisCommand::Access;
  const std::vector<std::string_view> words = relay::redis_words(bytes);
  if (command == nullptr || command->access == Access::WritesAny || acts_on_other_clients(verb, words))
    return Footprint::writing_any();
  if (command->access == Access::ReadsAny) return Footprint::reading_any();
  const std::vector<std::string_view> keys = relay::keys_of(*command, words);
  // The server undoes quotes in an inline command, which may move its later keys.
  if (keys.size() > 1 && bytes.front() != '*' && bytes.find_first_of("\"'") != relay::npos)
    return Footprint::writing_any();
  Footprint named;
  for (const std::string_view key : keys)
    (command->access == Access::Reads ? named.reads : named.writes).push_back(hash_of(key));
  // One subscriber may hear both of any two channels.
  if (verb.ends_with("PUBLISH")) named.writes.push_back(hash_of("PUBLISH"));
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
    ClientFrame read =
        single_frame(relay::Protocol::Redis, frame, bytes, redis_footprint(command, verb, bytes));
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
