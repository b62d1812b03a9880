#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "relay/protocols/framer.hpp"
#include "relay/scanning.hpp"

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
    if (front_ > entries_.size() / 2) drop_answered();
    if (subjects_.size() < end_ + subject.size()) subjects_.resize(2 * end_ + subject.size());
    copy_bytes(subject, subjects_.data() + end_);
    end_ += subject.size();
    entries_.emplace_back(++exchanges_, static_cast<std::uint32_t>(subject.size()), kind);
    return exchanges_;
  }

  /// Directly after a push: that request gets so many replies.
  void expect_replies(size_t count) {
    entries_.back().replies = static_cast<std::uint8_t>(std::min<size_t>(count, 127));
    if (count > 0) return;
    end_ -= entries_.back().size;
    entries_.pop_back();
  }

  /// Its exchange is 0 if no request awaits a reply.
  [[nodiscard]] Request front() const {
    if (front_ == entries_.size()) return {};
    const Entry& entry = entries_[front_];
    return {entry.exchange, entry.kind, {subjects_.data() + begin_, entry.size}};
  }

  /// The front request got one of its replies.
  void pop() {
    if (--entries_[front_].replies == 0) begin_ += entries_[front_++].size;
  }

  [[nodiscard]] bool full() const {
    return (entries_.size() - front_) * sizeof(Entry) + end_ - begin_ > 4 * max_frame_size;
  }

 private:
  struct Entry {
    Entry(std::uint64_t number, std::uint32_t subject_size, std::uint8_t note)
        : exchange(number), size(subject_size), kind(note) {}

    std::uint64_t exchange;
    std::uint32_t size;
    std::uint8_t kind;
    std::uint8_t replies = 1;
  };

  [[gnu::noinline]] void drop_answered() {
    entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(front_));
    std::memmove(subjects_.data(), subjects_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    front_ = begin_ = 0;
  }

  std::vector<Entry> entries_;
  size_t front_ = 0;
  /// Those of the entries from `front_` on lie between `begin_` and `end_`.
  std::string subjects_;
  size_t begin_ = 0;
  size_t end_ = 0;
  std::uint64_t exchanges_ = 0;
};

}  // namespace reproof::relay
