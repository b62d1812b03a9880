// HTTP/1.0 and 1.1 (RFC 9112). A message is judged by its head, and its body streams behind it: a body may
// be endless, or may wait for an answer to the head.

#include <string>
#include <utility>

#include "relay/protocols/framer.hpp"
#include "relay/protocols/unanswered.hpp"
#include "relay/scanning.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof::relay {
namespace {

constexpr size_t max_head_size = size_t{1} << 20;
constexpr std::string_view version = "HTTP/1.";

FrameCut not_http() { return FrameCut::unframeable("the bytes are not HTTP/1 (TLS or HTTP/2?)"); }

FrameCut line_not_found(std::string_view bytes) {
  return bytes.size() < max_head_size ? FrameCut{}
                                      : FrameCut::unframeable("an HTTP head or line is longer than 1 MiB");
}

bool is_method(std::string_view word) {
  return std::ranges::all_of(word, [](char c) {
    return (ascii_upper(c) >= 'A' && ascii_upper(c) <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
  });
}

struct RequestLine {
  std::string_view method;
  std::string_view target;
};

std::optional<RequestLine> parse_request_line(std::string_view line) {
  const RequestLine request{take_word(line), take_word(line)};
  if (!is_method(request.method) || !take_word(line).starts_with(version)) return std::nullopt;
  return request;
}

std::optional<std::string_view> parse_status(std::string_view line) {
  if (!take_word(line).starts_with(version)) return std::nullopt;
  const std::string_view status = take_word(line);
  return status.size() == 3 && whole_number(status) ? std::optional(status) : std::nullopt;
}

/// Empty unless the URL is absolute.
std::string_view authority_of(std::string_view url) {
  const size_t scheme_end = url.find_first_of("/?#");
  if (scheme_end == npos || scheme_end == 0 || url.substr(scheme_end - 1, 3) != "://") return {};
  url.remove_prefix(scheme_end + 2);
  return url.substr(0, url.find_first_of("/?#"));
}

std::string_view path_of(std::string_view target) {
  if (const std::string_view authority = authority_of(target); !authority.empty()) {
    target.remove_prefix(target.find("://") + 3 + authority.size());
  }
  target = target.substr(0, target.find('?'));
  return target.empty() ? "/" : target;
}

struct Fields {
  bool contradictory = false;
  bool expects_continue = false;
  std::optional<std::uint64_t> length;
  /// The last transfer coding.
  std::string_view coding;
  std::string_view host;
  std::string_view location;
};

Fields parse_fields(std::string_view lines) {
  Fields fields;
  for (const std::string_view line : split_lines(lines)) {
    const size_t colon = line.find(':');
    if (colon == npos) continue;
    const auto is = [&](std::string_view name) { return equal_ignoring_case(line.substr(0, colon), name); };
    const std::string_view value = trim(line.substr(colon + 1));
    if (is("Host")) fields.host = value;
    if (is("Expect")) fields.expects_continue = equal_ignoring_case(value, "100-continue");
    if (is("Location")) fields.location = value;
    if (is("Transfer-Encoding")) fields.coding = trim(value.substr(value.rfind(',') + 1));
    if (!is("Content-Length")) continue;
    for (const std::string_view item : split(value, ',')) {
      const auto length = whole_number(trim(item));
      if (!length || (fields.length && fields.length != length)) fields.contradictory = true;
      fields.length = length;
    }
  }
  return fields;
}

/// Follows one message's body to its end.
class BodyReader {
 public:
  [[nodiscard]] bool active() const { return state_ != State::Done; }

  /// False if the fields give the body no size that both ends would agree on.
  bool begin(Direction direction, const Fields& fields) {
    if (equal_ignoring_case(fields.coding, "chunked")) {
      state_ = State::ChunkSize;
      return true;
    }
    if (fields.contradictory) return false;
    if (fields.coding.empty() && fields.length) {
      remaining_ = *fields.length;
      if (remaining_ > 0) state_ = State::Sized;
      return true;
    }
    if (direction == Direction::Upstream) return fields.coding.empty();
    state_ = State::UntilClose;
    return true;
  }

  FrameCut cut(std::string_view bytes) {
    if (state_ == State::UntilClose) return piece(bytes.size());
    if (state_ == State::Sized || state_ == State::ChunkData) {
      const size_t size = std::min<std::uint64_t>(remaining_, bytes.size());
      remaining_ -= size;
      if (remaining_ == 0) state_ = state_ == State::Sized ? State::Done : State::ChunkEnd;
      return piece(size);
    }
    const size_t size = search_.size_of_line(bytes, max_head_size);
    if (size == 0) return line_not_found(bytes);
    if (!read_line(without_line_end(bytes.substr(0, size))))
      return FrameCut::unframeable("a chunk is malformed");
    return piece(size);
  }

 private:
  enum class State { Done, Sized, UntilClose, ChunkSize, ChunkData, ChunkEnd, Trailers };

  [[nodiscard]] FrameCut piece(size_t size) const {
    return {.kind = FrameCut::Kind::Body, .continues = active(), .size = size};
  }

  bool read_line(std::string_view line) {
    if (state_ == State::Trailers) {
      if (line.empty()) state_ = State::Done;
      return true;
    }
    if (state_ == State::ChunkEnd) {
      state_ = State::ChunkSize;
      return line.empty();
    }
    const auto size = whole_number(trim(line.substr(0, line.find(';'))), 16);
    remaining_ = size.value_or(0);
    state_ = remaining_ == 0 ? State::Trailers : State::ChunkData;
    return size.has_value();
  }

  State state_ = State::Done;
  std::uint64_t remaining_ = 0;
  LineSearch search_;
};

class HttpFramer final : public Framer {
 public:
  FrameCut cut(Direction direction, std::string_view bytes) override {
    if (switched_) return FrameCut::unframeable("the connection left HTTP by an upgrade or a tunnel");
    if (direction == Direction::Upstream) {
      if (body_refused_)
        return FrameCut::unframeable(
            "after a refused 100-continue, a body cannot be told from the next request");
      awaits_continue_ = 0;
    }
    Side& side = sides_[direction];
    if (side.body.active()) return side.body.cut(bytes);
    // Garbage is known by its first bytes or its first line, without a wait for the end of a head.
    if (!could_open_message(direction, bytes)) return not_http();
    while (true) {
      const size_t size = side.search.size_of_line(bytes.substr(side.read), max_head_size - side.read);
      if (size == 0) return could_become_head(direction, bytes) ? line_not_found(bytes) : not_http();
      const std::string_view line = without_line_end(bytes.substr(side.read, size));
      side.read += size;
      if (side.fields_at != 0) {
        if (line.empty()) break;
      } else if (line.empty()) {
        // Some clients send an empty line after a body.
        return {.kind = FrameCut::Kind::Body, .size = std::exchange(side.read, 0)};
      } else if (direction == Direction::Upstream ? !parse_request_line(line) : !parse_status(line)) {
        return not_http();
      } else {
        side.fields_at = side.read;
      }
    }
    const std::string_view head = bytes.substr(0, std::exchange(side.read, 0));
    const size_t fields_at = std::exchange(side.fields_at, 0);
    const std::string_view line = without_line_end(head.substr(0, fields_at));
    const Fields fields = parse_fields(head.substr(fields_at));
    FrameCut frame = direction == Direction::Upstream ? request(line, fields) : response(line, fields);
    frame.size = head.size();
    frame.continues = side.body.active();
    return frame;
  }

  void expect_replies(size_t copies) override { unanswered_.expect_replies(copies); }

  [[nodiscard]] bool pairs_replies() const override { return true; }

 private:
  enum RequestKind : std::uint8_t { Ordinary, Head, Connect };

  struct Side {
    /// How much of the head is whole lines, and where its start line ends.
    size_t read = 0;
    size_t fields_at = 0;
    LineSearch search;
    BodyReader body;
  };

  static bool could_open_message(Direction direction, std::string_view bytes) {
    if (bytes.front() == '\r' || bytes.front() == '\n') return true;
    if (direction == Direction::Upstream) return is_method(bytes.substr(0, 1));
    return version.starts_with(bytes.substr(0, version.size()));
  }

  /// For a head that lacks a line end. Only its start is read, since this is asked again as it grows.
  static bool could_become_head(Direction direction, std::string_view bytes) {
    if (bytes.front() == '\r') return bytes.size() == 1;
    std::string_view start = bytes.substr(0, 256);
    return direction == Direction::Downstream || is_method(take_word(start));
  }

  static FrameCut unsized() { return FrameCut::unframeable("an HTTP body has no valid length"); }

  FrameCut request(std::string_view line, const Fields& fields) {
    if (unanswered_.full()) return FrameCut::unframeable("too many requests are unanswered");
    if (!sides_[Direction::Upstream].body.begin(Direction::Upstream, fields)) return unsized();
    const auto [method, target] = *parse_request_line(line);
    const std::string_view path = path_of(target);
    host_ = fields.host;
    const RequestKind kind = method == "HEAD" ? Head : method == "CONNECT" ? Connect : Ordinary;
    const std::uint64_t exchange = unanswered_.push(kind, path);
    if (fields.expects_continue && sides_[Direction::Upstream].body.active()) awaits_continue_ = exchange;
    return {.kind = FrameCut::Kind::Frame, .verb = method, .subject = path, .exchange = exchange};
  }

  FrameCut response(std::string_view line, const Fields& fields) {
    const std::string_view status = *parse_status(line);
    const Unanswered::Request request = unanswered_.front();
    const bool interim = status.front() == '1';
    if (request.exchange != 0 && !interim) unanswered_.pop();
    if (awaits_continue_ != 0 && awaits_continue_ == request.exchange) {
      body_refused_ = !interim;
      if (status == "100") awaits_continue_ = 0;
    }
    switched_ = status == "101" || (request.kind == Connect && status.front() == '2');
    const bool has_body =
        !interim && !switched_ && request.kind != Head && status != "204" && status != "304";
    if (has_body && !sides_[Direction::Downstream].body.begin(Direction::Downstream, fields))
      return unsized();

    FrameCut frame{.kind = FrameCut::Kind::Frame,
                   .verb = status,
                   .subject = request.subject,
                   .exchange = request.exchange};
    std::string_view elsewhere = authority_of(fields.location);
    elsewhere.remove_prefix(elsewhere.rfind('@') + 1);  // What precedes it may be a password.
    if (status.front() == '3' && !equal_ignoring_case(elsewhere, host_)) frame.note = elsewhere;
    return frame;
  }

  PerDirection<Side> sides_;
  Unanswered unanswered_;
  /// What the client last called the relay.
  std::string host_;
  bool switched_ = false;
  /// The exchange whose body has not begun and waits for leave; else 0.
  std::uint64_t awaits_continue_ = 0;
  bool body_refused_ = false;
};

}  // namespace

std::unique_ptr<Framer> make_http_framer() { return std::make_unique<HttpFramer>(); }

}  // namespace reproof::relay
