#pragma once

#include <bitset>
#include <string>
#include <string_view>
#include <vector>

namespace reproof::output {

/// Finds any of many strings in one pass. A sorted list serves as a trie, so there is no table to build.
class Needles {
 public:
  /// Sorts the words, and drops empty and repeated ones.
  explicit Needles(std::vector<std::string> words);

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
  /// The words that share their first `depth` bytes with the text.
  struct Range {
    size_t first = 0;
    size_t last = 0;
    size_t depth = 0;
  };

  /// A hash of the one or two bytes that every word has.
  [[nodiscard]] size_t opening(std::string_view text, size_t at) const {
    const auto byte = [&](size_t i) { return static_cast<size_t>(static_cast<unsigned char>(text[i])); };
    return byte(at) * 32 + (shortest_ > 1 ? byte(at + 1) % 32 : 0);
  }
  /// Narrows the range until its first word is a prefix of `text`.
  bool next_word(std::string_view text, Range& range) const;

  std::vector<std::string> words_;
  size_t shortest_ = std::string_view::npos;
  std::bitset<256 * 32> openings_;
};

}  // namespace reproof::output
