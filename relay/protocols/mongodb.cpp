// MongoDB's wire protocol: OP_MSG, and the OP_QUERY and OP_REPLY with which a connection opens.

#include "relay/protocols/mongodb.hpp"

#include <map>
#include <string>

#include "relay/protocols/bson.hpp"
#include "relay/protocols/framer.hpp"
#include "relay/scanning.hpp"

namespace reproof::relay {
namespace {

constexpr std::uint32_t op_reply = 1;
constexpr std::uint32_t op_query = 2004;
constexpr std::uint32_t op_compressed = 2012;
constexpr std::uint32_t op_msg = 2013;
constexpr std::uint32_t more_to_come = 1U << 1;
/// OP_REPLY's flags, cursor id, start and count.
constexpr size_t reply_fields_size = 20;

constexpr size_t max_unanswered = 65536;
/// The server's limit on a namespace.
constexpr size_t max_collection_size = 255;

/// Fills in the verb and the subject. False if the document holds no command.
bool read_command(std::string_view document, FrameCut& frame) {
  BsonReader reader(document);
  auto first = reader.next();
  if (first && first->is_nested() && first->name == "$query") {
    reader = BsonReader(first->value);
    first = reader.next();
  }
  if (!first) return false;
  frame.verb = first->name;
  // The value of getMore is a cursor id.
  const auto collection = first->name == "getMore" ? reader.find("collection") : first;
  if (collection) frame.subject = collection->text();
  // One bulkWrite may write to several collections.
  frame.subject_unknown = frame.subject.empty() && frame.verb == "bulkWrite";
  return true;
}

bool read_query(std::string_view content, FrameCut& frame) {
  content.remove_prefix(std::min<size_t>(4, content.size()));
  const std::string_view name = take_c_string(content);
  if (content.size() < 8) return false;
  if (name.ends_with(".$cmd")) return read_command(content.substr(8), frame);
  frame.verb = "find";
  frame.subject = name.substr(name.find('.') + 1);
  return true;
}

class MongodbFramer final : public Framer {
 public:
  FrameCut cut(Direction direction, std::string_view bytes) override {
    if (bytes.size() < 4) return {};
    const size_t size = little_endian32(bytes, 0);
    if (size < mongodb_header_size) return not_mongodb();
    if (size > max_frame_size)
      return FrameCut::unframeable("a frame is larger than 16 MiB, or is not MongoDB's");
    if (bytes.size() < mongodb_header_size) return {};
    const std::uint32_t opcode = little_endian32(bytes, 12);
    if (opcode == op_compressed)
      return FrameCut::unframeable("the stream is compressed; turn off `compressors`");
    if (opcode != op_msg && opcode != (direction == Direction::Upstream ? op_query : op_reply)) {
      return not_mongodb();
    }
    if (bytes.size() < size) return {};
    bytes = bytes.substr(0, size);
    return direction == Direction::Upstream ? request(opcode, bytes) : reply(opcode, bytes);
  }

  void expect_replies(size_t copies) override {
    if (last_request_) {
      if (copies == 0) unanswered_.erase(*last_request_);
      if (copies > 0) unanswered_[*last_request_].replies = copies;
    }
  }

  [[nodiscard]] bool pairs_replies() const override { return true; }

 private:
  struct Request {
    std::string collection;
    bool is_hello = false;
    bool subject_unknown = false;
    size_t replies = 1;
  };

  static FrameCut not_mongodb() {
    return FrameCut::unframeable("the bytes are not a MongoDB message (TLS?)");
  }

  FrameCut request(std::uint32_t opcode, std::string_view message) {
    const std::uint32_t id = little_endian32(message, 4);
    const std::string_view content = message.substr(mongodb_header_size);
    FrameCut frame{.kind = FrameCut::Kind::Frame, .size = message.size(), .exchange = id};
    if (!(opcode == op_msg ? read_command(body_of_message(content), frame) : read_query(content, frame))) {
      return FrameCut::unframeable("a MongoDB request holds no command");
    }
    last_request_.reset();
    if (has_more_to_come(opcode, content)) return frame;  // An unacknowledged write.
    if (unanswered_.size() >= max_unanswered)
      return FrameCut::unframeable("too many requests are unanswered");
    unanswered_[id] = {std::string(frame.subject.substr(0, max_collection_size)),
                       frame.verb == "hello" || equal_ignoring_case(frame.verb, "isMaster"),
                       frame.subject_unknown};
    last_request_ = id;
    return frame;
  }

  FrameCut reply(std::uint32_t opcode, std::string_view message) {
    const std::uint32_t answers = little_endian32(message, 8);
    const std::string_view content = message.substr(mongodb_header_size);
    FrameCut frame{
        .kind = FrameCut::Kind::Frame, .size = message.size(), .verb = "reply", .exchange = answers};
    const auto found = unanswered_.find(answers);
    if (found == unanswered_.end()) return frame;
    answered_ = found->second;
    if (--found->second.replies == 0) unanswered_.erase(found);
    // In a streamed answer, each reply responds to the one before.
    if (has_more_to_come(opcode, content)) {
      unanswered_[little_endian32(message, 4)] = {answered_.collection, answered_.is_hello};
    }
    frame.subject = answered_.collection;
    frame.subject_unknown = answered_.subject_unknown;
    if (answered_.is_hello) {
      frame.note = members(opcode == op_msg ? body_of_message(content)
                                            : content.substr(std::min(reply_fields_size, content.size())));
    }
    return frame;
  }

  /// The replica set's addresses in a reply to `hello`.
  std::string_view members(std::string_view document) {
    members_.clear();
    const auto hosts = BsonReader(document).find("hosts");
    if (!hosts || !hosts->is_nested()) return {};
    BsonReader list(hosts->value);
    while (const auto host = list.next()) members_.append(members_.empty() ? "" : ", ").append(host->text());
    return members_;
  }

  std::map<std::uint32_t, Request> unanswered_;
  std::optional<std::uint32_t> last_request_;
  Request answered_;
  std::string members_;
};

}  // namespace

std::string_view body_of_message(std::string_view content) {
  for (size_t at = 4; at + 5 <= content.size(); at += size_t{1} + little_endian32(content, at + 1)) {
    if (content[at] == 0) return content.substr(at + 1);
    if (content[at] != 1) break;
  }
  return {};
}

bool has_more_to_come(std::uint32_t opcode, std::string_view content) {
  return opcode == op_msg && content.size() >= 4 && (little_endian32(content, 0) & more_to_come) != 0;
}

std::unique_ptr<Framer> make_mongodb_framer() { return std::make_unique<MongodbFramer>(); }

}  // namespace reproof::relay
