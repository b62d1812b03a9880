#include "mutator/edit/text_index.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace reproof {

TextIndex::TextIndex(std::string_view text)
    : text_(text),
      bits_(std::clamp(static_cast<int>(std::bit_width(text.size())) - 2, 8, 20)),
      starts_((size_t{1} << bits_) + 1),
      offsets_(text.size() - gram + 1) {
  for (size_t at = 0; at < offsets_.size(); ++at) ++starts_[bucket_of(&text[at])];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (size_t at = offsets_.size(); at-- > 0;) {
    offsets_[--starts_[bucket_of(&text[at])]] = static_cast<std::uint32_t>(at);
  }
}

size_t TextIndex::bucket_of(const char* bytes) const {
  constexpr std::uint32_t golden_ratio = 0x9E3779B1;
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, gram);
  return (word * golden_ratio) >> (32 - bits_);
}

std::span<const std::uint32_t> TextIndex::candidates(const char* bytes) const {
  const size_t bucket = bucket_of(bytes);
  return std::span(offsets_).subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
}

std::vector<size_t> TextIndex::find(std::string_view needle, size_t step, size_t most) const {
  size_t rarest = 0;
  for (size_t at = 1; at + gram <= needle.size(); ++at) {
    if (candidates(&needle[at]).size() < candidates(&needle[rarest]).size()) rarest = at;
  }
  std::vector<size_t> found;
  size_t from = 0;
  for (const size_t offset : candidates(&needle[rarest])) {
    if (found.size() == most) break;
    if (offset < from + rarest || !text_.substr(offset - rarest).starts_with(needle)) continue;
    found.push_back(offset - rarest);
    from = found.back() + step;
  }
  return found;
}

}  // namespace reproof
