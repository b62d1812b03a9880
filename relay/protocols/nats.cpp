// The NATS client protocol: a control line, and for four operations a payload whose size ends that line.

#include "relay/protocols/framer.hpp"
#include "relay/scanning.hpp"
#include "support/number.hpp"

namespace reproof::relay {
namespace {

/// Far above the server's own limit, since the INFO of a large cluster is one line.
constexpr size_t max_control_line = size_t{1} << 20;

struct Operation {
  std::string_view verb;
  bool has_subject = false;
  /// How many words follow the verb of an operation with a payload, without the optional reply subject.
  size_t payload_arguments = 0;
};

constexpr std::array<Operation, 12> operations{{{"PUB", true, 2},
                                                {"MSG", true, 3},
                                                {"HPUB", true, 3},
                                                {"HMSG", true, 4},
                                                {"SUB", true},
                                                {"UNSUB"},
                                                {"PING"},
                                                {"PONG"},
                                                {"+OK"},
                                                {"-ERR"},
                                                {"INFO"},
                                                {"CONNECT"}}};

/// The operation that `bytes` open with, or could yet if they are short. No verb is a prefix of another.
const Operation* find_operation(std::string_view bytes) {
  const auto found = std::ranges::find_if(operations, [&](const Operation& operation) {
    return equal_ignoring_case(bytes.substr(0, operation.verb.size()),
                               operation.verb.substr(0, bytes.size()));
  });
  return found == operations.end() ? nullptr : &*found;
}

/// The server lets the JSON of INFO and CONNECT follow the verb without a blank.
bool may_follow_verb(const Operation& operation, char next) {
  if (next == ' ' || next == '\t') return true;
  return !operation.has_subject && (next == '\r' || next == '\n' || next == '{');
}

std::optional<std::uint64_t> payload_size(const Operation& operation, std::string_view arguments) {
  std::string_view last;
  size_t count = 0;
  for (std::string_view word; !(word = take_word(arguments)).empty(); ++count) last = word;
  if (count != operation.payload_arguments && count != operation.payload_arguments + 1) return std::nullopt;
  return whole_number(last);
}

/// The inside of INFO's "connect_urls" array.
std::string_view advertised_servers(std::string_view info) {
  const size_t open = info.find('[', info.find("\"connect_urls\""));
  const size_t first = info.find_first_not_of(" \t", open == npos ? npos : open + 1);
  if (first == npos || info[first] != '"') return {};
  return info.substr(first, info.rfind('"', info.find("\"]", first)) + 1 - first);
}

class NatsFramer final : public Framer {
 public:
  FrameCut cut(Direction direction, std::string_view bytes) override {
    Side& side = sides_[direction];
    if (bytes.size() < side.awaited) return {};
    const Operation* operation = find_operation(bytes);
    if (operation == nullptr) return FrameCut::unframeable("the bytes are not a NATS operation (TLS?)");
    if (bytes.size() <= operation->verb.size()) return {};
    if (!may_follow_verb(*operation, bytes[operation->verb.size()])) return malformed();
    const size_t line = side.search.size_of_line(bytes, max_control_line);
    if (line == 0) {
      return bytes.size() < max_control_line ? FrameCut{}
                                             : FrameCut::unframeable("a control line is longer than 1 MiB");
    }

    const std::string_view arguments = without_line_end(bytes.substr(0, line)).substr(operation->verb.size());
    FrameCut frame{.kind = FrameCut::Kind::Frame, .size = line, .verb = operation->verb};
    if (operation->has_subject) {
      std::string_view words = arguments;
      frame.subject = take_word(words);
    }
    if (operation->verb == "INFO") frame.note = advertised_servers(arguments);
    if (operation->payload_arguments == 0) return frame;

    const auto payload = payload_size(*operation, arguments);
    if (!payload) return malformed();
    if (*payload > max_frame_size - line - 2) return FrameCut::too_large();
    frame.size = line + *payload + 2;
    side.awaited = bytes.size() < frame.size ? frame.size : 0;
    if (side.awaited != 0) return {};
    if (bytes.substr(frame.size - 2, 2) != "\r\n")
      return FrameCut::unframeable("a payload is not its stated size");
    return frame;
  }

 private:
  struct Side {
    LineSearch search;
    /// The size of the frame whose payload is still arriving.
    size_t awaited = 0;
  };

  static FrameCut malformed() { return FrameCut::unframeable("a NATS control line is malformed"); }

  PerDirection<Side> sides_;
};

}  // namespace

std::unique_ptr<Framer> make_nats_framer() { return std::make_unique<NatsFramer>(); }

}  // namespace reproof::relay
