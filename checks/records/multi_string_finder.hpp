#pragma once

#include <bitset>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace reproof::output {

/// Finds any of many strings in one pass. A sorted list serves as a trie, so there is no table to build.
class MultiStringFinder {
 public:
  /// Sorts the words, and drops empty and repeated ones.
  explicit MultiStringFinder(std::vector<std::string> words);

  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }

  /// Calls `found(index of the word, position)` for each occurrence, from the left.
  template <class Found>
  void find(std::string_view text, Found found) const {
    if (text.size() < shortest_) return;
    for (size_t at = 0; at + shortest_ <= text.size(); ++at) {
      if (!openings_[opening(text, at)]) continue;
      Range range{.last = words_.size()};
      while (next_word(text.substr(at), range)) found(range.first++, at);
    }
  }

  [[nodiscard]] bool occur_in(std::string_view text) const {
    bool any = false;
    find(text, [&](size_t, size_t) { any = true; });
    return any;
  }

 private:
  static constexpr unsigned kOpeningBits = 13;

  /// The words that share their first `depth` bytes with the text.
  struct Range {
    size_t first = 0;
    size_t last = 0;
    size_t depth = 0;
  };

  /// A hash of as many bytes as every word has, up to four.
  [[nodiscard]] size_t opening(std::string_view text, size_t at) const {
    std::uint32_t bytes = 0;
    if (shortest_ >= sizeof bytes) {
      std::memcpy(&bytes, &text[at], sizeof bytes);
    } else {
      for (const char c : text.substr(at, shortest_)) bytes = bytes << 8U | static_cast<unsigned char>(c);
    }
    return bytes * 2654435761U >> (32 - kOpeningBits);
  }
  /// Narrows the range until its first word is a prefix of `text`.
  bool next_word(std::string_view text, Range& range) const;

  std::vector<std::string> words_;
  size_t shortest_ = std::string_view::npos;
  std::bitset<size_t{1} << kOpeningBits> openings_;
};

}  // namespace reproof::output
