#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "relay/protocols/framer.hpp"

namespace reproof::relay {

/// The requests that await a reply, where replies come in the order of requests. They share one buffer, so
/// that a pipeline of small commands costs no allocation each.
class Unanswered {
 public:
  struct Request {
    std::uint64_t exchange = 0;
    /// The framer's own note of what kind of reply is due.
    std::uint8_t kind = 0;
    /// Lasts until the next push.
    std::string_view subject;
  };

  /// Returns the request's exchange number.
  std::uint64_t push(std::uint8_t kind, std::string_view subject) {
    if (front_ > records_.size() / 2) {
      records_.erase(0, front_);
      front_ = 0;
    }
    const Header header{++exchanges_, static_cast<std::uint32_t>(subject.size()), kind, 1};
    last_ = records_.size();
    records_.append(reinterpret_cast<const char*>(&header), sizeof header).append(subject);
    return header.exchange;
  }

  /// Directly after a push: that request gets so many replies.
  void expect_replies(size_t count) {
    if (count == 0) return records_.resize(last_);
    records_[last_ + offsetof(Header, replies)] = static_cast<char>(std::min<size_t>(count, 127));
  }

  /// Its exchange is 0 if no request awaits a reply.
  [[nodiscard]] Request front() const {
    if (front_ == records_.size()) return {};
    const Header header = header_at_front();
    return Request{header.exchange, header.kind, {records_.data() + front_ + sizeof header, header.size}};
  }

  /// The front request got one of its replies.
  void pop() {
    if (--records_[front_ + offsetof(Header, replies)] == 0)
      front_ += sizeof(Header) + header_at_front().size;
  }

  [[nodiscard]] bool full() const { return records_.size() - front_ > 4 * max_frame_size; }

 private:
  struct Header {
    std::uint64_t exchange;
    std::uint32_t size;
    std::uint8_t kind;
    std::uint8_t replies;
  };

  [[nodiscard]] Header header_at_front() const {
    Header header;
    std::memcpy(&header, records_.data() + front_, sizeof header);
    return header;
  }

  std::string records_;
  size_t front_ = 0;
  size_t last_ = 0;
  std::uint64_t exchanges_ = 0;
};

}  // namespace reproof::relay
