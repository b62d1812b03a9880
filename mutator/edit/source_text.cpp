#include "mutator/edit/source_text.hpp"

#include <algorithm>
#include <cstring>

#include "support/text.hpp"

namespace reproof {
namespace {

/// Most files have a few anchors, and scanning for those is cheaper than building an index.
constexpr size_t searches_worth_an_index = 50;

size_t count_below(const std::vector<std::uint32_t>& offsets, size_t offset) {
  return static_cast<size_t>(std::lower_bound(offsets.begin(), offsets.end(), offset) - offsets.begin());
}

}  // namespace

std::string with_lf(std::string_view text) { return replace_all(text, "\r\n", "\n"); }

SourceText::SourceText(std::shared_ptr<const Source> source) : source_(std::move(source)) {
  const std::string& bytes = source_->bytes;
  for (size_t at = bytes.find('\n'); at != std::string::npos; at = bytes.find('\n', at + 1)) {
    if (at > 0 && bytes[at - 1] == '\r') folds_.push_back(static_cast<std::uint32_t>(at - folds_.size() - 1));
    line_feeds_.push_back(static_cast<std::uint32_t>(at - folds_.size()));
  }
  if (!folds_.empty()) folded_ = with_lf(bytes);
}

std::vector<size_t> SourceText::find(std::string_view needle, Overlap overlap, size_t most) {
  const std::string_view all = text();
  const size_t step = overlap == Overlap::Counts ? 1 : needle.size();
  if (++searches_ == searches_worth_an_index && all.size() >= TextIndex::gram) {
    index_ = std::make_unique<TextIndex>(all);
  }
  if (index_ && needle.size() >= TextIndex::gram) return index_->find(needle, step, most);
  std::vector<size_t> offsets;
  for (size_t from = 0; offsets.size() < most; from = offsets.back() + step) {
    const void* hit = ::memmem(all.data() + from, all.size() - from, needle.data(), needle.size());
    if (hit == nullptr) break;
    offsets.push_back(static_cast<size_t>(static_cast<const char*>(hit) - all.data()));
  }
  return offsets;
}

size_t SourceText::line_count() const { return text().empty() ? 0 : line_at(text().size() - 1) + 1; }

size_t SourceText::line_at(size_t offset) const { return count_below(line_feeds_, offset); }

std::string_view SourceText::line(size_t index) const {
  const size_t start = index == 0 ? 0 : line_feeds_.at(index - 1) + 1;
  return text().substr(start, index < line_feeds_.size() ? line_feeds_[index] - start : std::string::npos);
}

std::string_view SourceText::line_end(size_t index) const {
  if (folds_.empty()) return "\n";
  return std::ranges::binary_search(folds_, line_feeds_[std::min(index, line_feeds_.size() - 1)]) ? "\r\n"
                                                                                                  : "\n";
}

size_t SourceText::source_offset(size_t offset) const { return offset + count_below(folds_, offset); }

}  // namespace reproof
