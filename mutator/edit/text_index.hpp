#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace reproof {

/// Where each run of four bytes occurs in a text, so that a search need not read all of it.
class TextIndex {
 public:
  static constexpr std::size_t gram = 4;

  /// `text` outlives the index, and has at least `gram` bytes.
  explicit TextIndex(std::string_view text);

  /// The first `most` offsets of `needle` that are `step` or more apart. It has at least `gram` bytes.
  [[nodiscard]] std::vector<std::size_t> find(std::string_view needle, std::size_t step,
                                              std::size_t most) const;

 private:
  [[nodiscard]] std::size_t bucket_of(const char* bytes) const;
  [[nodiscard]] std::span<const std::uint32_t> candidates(const char* bytes) const;

  std::string_view text_;
  int bits_;
  /// Bucket b's offsets, ascending, are those from `starts_[b]` up to `starts_[b + 1]`.
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> offsets_;
};

}  // namespace reproof
