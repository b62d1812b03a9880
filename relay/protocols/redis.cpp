// RESP 2 and 3, and inline commands.

#include <string>
#include <utility>

#include "relay/protocols/framer.hpp"
#include "relay/protocols/redis_commands.hpp"
#include "relay/protocols/unanswered.hpp"
#include "relay/scanning.hpp"
#include "support/text.hpp"

namespace reproof::relay {
namespace {

/// The server's own limit.
constexpr size_t max_inline_command = 64 * 1024;

enum class Scan { Done, Incomplete, Malformed, TooLarge };

/// Reads the digits and CRLF that follow the type byte at `at`, and moves `at` past them.
inline Scan read_length(std::string_view bytes, size_t& at, size_t& length) {
  constexpr size_t max_digits = 20;
  const size_t first = at + 1;
  size_t end = first;
  for (length = 0; end < bytes.size() && bytes[end] >= '0' && bytes[end] <= '9'; ++end) {
    length = length * 10 + static_cast<size_t>(bytes[end] - '0');
    if (length > max_frame_size || end - first > max_digits) return Scan::TooLarge;
  }
  if (end + 2 > bytes.size()) return Scan::Incomplete;
  if (end == first || bytes[end] != '\r' || bytes[end + 1] != '\n') return Scan::Malformed;
  at = end + 2;
  return Scan::Done;
}

/// The string whose `$` is at `at`, which moves past it.
inline Scan read_string(std::string_view bytes, size_t& at, std::string_view& string) {
  size_t begin = at;
  size_t length = 0;
  if (const Scan outcome = read_length(bytes, begin, length); outcome != Scan::Done) return outcome;
  const size_t end = begin + length + 2;
  if (end > bytes.size()) return Scan::Incomplete;
  if (bytes[end - 2] != '\r' || bytes[end - 1] != '\n') return Scan::Malformed;
  string = {bytes.data() + begin, length};
  at = end;
  return Scan::Done;
}

/// Finds the end of one value. Nesting needs no stack, only the number of values still due, and a large
/// value is not read again from its start when more of it arrives.
class ValueScanner {
 public:
  Scan scan(std::string_view bytes, size_t& size) {
    const std::string_view allowed = bytes.substr(0, max_frame_size);
    if (const size_t usual = at_ == 0 ? size_of_usual(allowed) : 0; usual > 0) {
      size = usual;
      search_ = {};
      return Scan::Done;
    }
    for (; due_ > 0; --due_) {
      const Scan outcome = at_ < allowed.size() ? skip_element(allowed) : Scan::Incomplete;
      if (outcome == Scan::Incomplete && bytes.size() >= max_frame_size) return Scan::TooLarge;
      if (outcome != Scan::Done) return outcome;
    }
    size = at_;
    at_ = 0;
    due_ = 1;
    return Scan::Done;
  }

 private:
  /// Of a whole string, array of strings, status or number, which most values are; else 0.
  static size_t size_of_usual(std::string_view bytes) {
    size_t at = 0;
    if (bytes.front() == '+' || bytes.front() == ':') {
      for (const char byte : bytes.substr(0, 24)) {
        ++at;
        if (byte == '\n') return at;
      }
      return 0;
    }
    size_t count = 1;
    if (bytes.front() == '*' && read_length(bytes, at, count) != Scan::Done) return 0;
    for (std::string_view string; count > 0; --count) {
      if (at == bytes.size() || bytes[at] != '$' || read_string(bytes, at, string) != Scan::Done) return 0;
    }
    return at;
  }

  [[gnu::noinline]] Scan skip_element(std::string_view bytes) {
    switch (bytes[at_]) {
      case '$':
      case '!':
      case '=':
        return is_null(bytes) ? skip_line(bytes) : skip_string(bytes);
      case '*':
      case '~':
      case '>':
        return is_null(bytes) ? skip_line(bytes) : enter(bytes, 1, 0);
      case '%':
        return enter(bytes, 2, 0);
      case '|':  // Attributes precede the value that they describe.
        return enter(bytes, 2, 1);
      case '+':
      case '-':
      case ':':
      case '_':
      case '#':
      case ',':
      case '(':
        return skip_line(bytes);
      default:
        return Scan::Malformed;
    }
  }

  [[nodiscard]] bool is_null(std::string_view bytes) const {
    return at_ + 1 < bytes.size() && bytes[at_ + 1] == '-';
  }

  Scan skip_line(std::string_view bytes) {
    const size_t size = search_.size_of_line(bytes.substr(at_), npos);
    at_ += size;
    return size == 0 ? Scan::Incomplete : Scan::Done;
  }

  Scan skip_string(std::string_view bytes) {
    std::string_view string;
    return read_string(bytes, at_, string);
  }

  Scan enter(std::string_view bytes, size_t values_per_entry, size_t values_after) {
    size_t entries = 0;
    const Scan outcome = read_length(bytes, at_, entries);
    if (outcome == Scan::Done) due_ += entries * values_per_entry + values_after;
    return outcome;
  }

  size_t at_ = 0;
  std::uint64_t due_ = 1;
  LineSearch search_;
};

/// The words of a whole command, in either form.
class Words {
 public:
  explicit Words(std::string_view command) : is_inline_(command.front() != '*') {
    size_t at = 0;
    size_t count = 0;
    if (is_inline_) {
      rest_ = trim(command);
    } else if (read_length(command, at, count) == Scan::Done) {
      rest_ = command.substr(at);
    }
  }

  [[nodiscard]] bool done() const { return rest_.empty(); }

  /// Empty when none is left.
  std::string_view next() {
    if (is_inline_) return take_word(rest_);
    size_t at = 0;
    size_t length = 0;
    if (!rest_.starts_with('$') || read_length(rest_, at, length) != Scan::Done) return rest_ = {};
    const char* word = rest_.data() + at;
    rest_.remove_prefix(at + length + 2);
    return {word, length};
  }

 private:
  bool is_inline_;
  std::string_view rest_;
};

/// `words` follow the name of the command in `request`. It takes none of them if the command has no key.
std::string_view take_first_key(const RedisCommand& command, Words& words, std::string_view request) {
  const KeyPlace& place = command.places.front();
  if (place.kind == KeyPlace::Kind::None) return {};
  if (place.kind == KeyPlace::Kind::Single || place.kind == KeyPlace::Kind::Rest) {
    for (size_t n = 1; n < place.word; ++n) words.next();
    return words.next();
  }
  const std::vector<std::string_view> keys = keys_of(command, redis_words(request));
  return keys.empty() ? std::string_view() : keys.front();
}

/// The server undoes quotes in an inline command, which may move or change its key.
bool has_quoted_key(std::string_view request, std::string_view key) {
  return request.front() != '*' && !key.empty() &&
         std::string_view(request.begin(), key.end()).find_first_of("\"'") != npos;
}

bool is_text(std::string_view bytes) {
  return std::ranges::none_of(bytes,
                              [](unsigned char c) { return c < ' ' && c != '\t' && c != '\r' && c != '\n'; });
}

class RedisFramer final : public Framer {
 public:
  // A pipeline spends most of its time here, and GCC would not inline the small steps.
  [[gnu::flatten]] FrameCut cut(Direction direction, std::string_view bytes) override {
    if (direction == Direction::Upstream && bytes.front() != '*') return inline_request(bytes);
    size_t size = 0;
    const Scan outcome = scanners_[direction].scan(bytes, size);
    if (outcome == Scan::Done) {
      return direction == Direction::Upstream ? request(bytes.substr(0, size)) : reply(bytes.substr(0, size));
    }
    if (outcome == Scan::Incomplete) return {};
    return outcome == Scan::TooLarge ? FrameCut::too_large() : not_redis();
  }

  void expect_replies(size_t copies) override {
    if (last_is_paired_) unanswered_.expect_replies(copies);
  }

  [[nodiscard]] bool pairs_replies() const override { return true; }

 private:
  enum ReplyKind : std::uint8_t { Ordinary, Topology, UnknownKey };

  /// What follows from a command's name. A pipeline mostly repeats one, so the last is kept.
  struct Command {
    std::string spelling;
    std::string verb;
    /// Null if the table lacks it.
    const RedisCommand* known = nullptr;
  };

  static FrameCut not_redis() { return FrameCut::unframeable("the bytes are not RESP (TLS?)"); }

  [[gnu::noinline]] FrameCut inline_request(std::string_view bytes) {
    const size_t size = inline_search_.size_of_line(bytes, max_inline_command);
    if (size == 0 && bytes.size() < max_inline_command) {
      return is_text(bytes.substr(std::exchange(inline_checked_, bytes.size()))) ? FrameCut{} : not_redis();
    }
    inline_checked_ = 0;
    if (size == 0 || !is_text(bytes.substr(0, size))) return not_redis();
    return request(bytes.substr(0, size));
  }

  FrameCut request(std::string_view bytes) {
    last_is_paired_ = false;
    Words words(bytes);
    if (words.done()) return {.kind = FrameCut::Kind::Frame, .size = bytes.size()};  // The server ignores it.
    const std::string_view name = words.next();
    if (name.size() != command_.spelling.size() || !starts_with_short(name, command_.spelling)) learn(name);
    const RedisCommand* known = command_.known;
    const std::string_view key = known != nullptr ? take_first_key(*known, words, bytes) : words.next();
    const bool sure = known != nullptr ? !has_quoted_key(bytes, key) : key.empty();
    const ReplyKind kind = !sure ? UnknownKey : key.empty() ? note_subcommand(words.next()) : Ordinary;
    if (unanswered_.full()) return FrameCut::unframeable("too many requests are unanswered");
    last_is_paired_ = pairing_;
    return {.kind = FrameCut::Kind::Frame,
            .subject_unknown = !sure,
            .size = bytes.size(),
            .verb = command_.verb,
            .subject = key,
            .exchange = pairing_ ? unanswered_.push(kind, sure ? key : "") : 0};
  }

  FrameCut reply(std::string_view bytes) {
    // A push answers no request.
    const Unanswered::Request request = bytes.front() == '>' ? Unanswered::Request{} : unanswered_.front();
    if (request.exchange != 0) unanswered_.pop();
    return {.kind = FrameCut::Kind::Frame,
            .subject_unknown =
                request.kind == UnknownKey || (!pairing_ && request.exchange == 0 && bytes.front() != '>'),
            .size = bytes.size(),
            .verb = "reply",
            .subject = request.subject,
            .exchange = request.exchange,
            .note = advertised(bytes, request.kind)};
  }

  static std::string_view advertised(std::string_view reply, std::uint8_t kind) {
    if (reply.front() != '-') return kind == Topology ? "the addresses of its nodes" : std::string_view();
    if (!reply.starts_with("-MOVED ") && !reply.starts_with("-ASK ") && !reply.starts_with("-REDIRECT "))
      return {};
    return without_line_end(reply.substr(reply.rfind(' ') + 1));
  }

  [[gnu::noinline]] void learn(std::string_view name) {
    command_.spelling = name;
    command_.verb = name;
    std::ranges::transform(command_.verb, command_.verb.begin(), ascii_upper);
    command_.known = find_redis_command(command_.verb);
    if (ends_pairing(command_.verb)) pairing_ = false;
  }

  [[gnu::noinline]] ReplyKind note_subcommand(std::string_view subcommand) {
    const auto is = [&](std::string_view word) { return equal_ignoring_case(subcommand, word); };
    const std::string& verb = command_.verb;
    if (verb == "CLIENT" && is("REPLY")) pairing_ = false;
    const bool lists_replicas = is("REPLICAS") || is("SLAVES");
    if (verb == "CLUSTER" && (is("SLOTS") || is("SHARDS") || is("NODES") || lists_replicas)) return Topology;
    if (verb == "SENTINEL" &&
        (is("GET-MASTER-ADDR-BY-NAME") || is("MASTER") || is("MASTERS") || is("SENTINELS") || lists_replicas))
      return Topology;
    return Ordinary;
  }

  PerDirection<ValueScanner> scanners_;
  LineSearch inline_search_;
  /// How much of an incomplete inline command is known to be text.
  size_t inline_checked_ = 0;
  Command command_;
  Unanswered unanswered_;
  bool pairing_ = true;
  bool last_is_paired_ = false;
};

}  // namespace

[[gnu::noinline]] std::vector<std::string_view> redis_words(std::string_view request) {
  std::vector<std::string_view> all;
  for (Words words(request); !words.done();) all.push_back(words.next());
  return all;
}

std::unique_ptr<Framer> make_redis_framer() { return std::make_unique<RedisFramer>(); }

}  // namespace reproof::relay
