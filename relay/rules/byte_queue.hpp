#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>

namespace reproof::relay {

/// Bytes in order, contiguous. It gives large blocks back once it is empty.
class ByteQueue {
 public:
  [[nodiscard]] std::string_view view() const { return {block_.get() + begin_, size()}; }
  [[nodiscard]] size_t size() const { return end_ - begin_; }
  [[nodiscard]] bool empty() const { return begin_ == end_; }

  /// `bytes` must not lie in this queue.
  void push(std::string_view bytes) {
    if (bytes.empty()) return;
    if (bytes.size() > capacity_ - end_) make_room(bytes.size());
    std::memcpy(block_.get() + end_, bytes.data(), bytes.size());
    end_ += bytes.size();
  }

  void pop(size_t count) {
    begin_ += count;
    if (!empty()) return;
    begin_ = end_ = 0;
    if (capacity_ > kept_capacity) *this = {};
  }

 private:
  static constexpr size_t kept_capacity = 256 * 1024;

  /// Leaves as much free as it moves, so that moving costs constant time per byte pushed.
  void make_room(size_t more) {
    const size_t used = size();
    const size_t wanted = 2 * used + more;
    if (wanted <= capacity_) {
      std::memmove(block_.get(), block_.get() + begin_, used);
    } else {
      auto larger = std::make_unique_for_overwrite<char[]>(wanted);
      std::copy_n(block_.get() + begin_, used, larger.get());
      block_ = std::move(larger);
      capacity_ = wanted;
    }
    begin_ = 0;
    end_ = used;
  }

  std::unique_ptr<char[]> block_;
  size_t capacity_ = 0;
  size_t begin_ = 0;
  size_t end_ = 0;
};

}  // namespace reproof::relay
