#include "checks/records/multi_string_finder.hpp"

#include <algorithm>
#include <span>

namespace reproof::output {

MultiStringFinder::MultiStringFinder(std::vector<std::string> words) : words_(std::move(words)) {
  std::erase(words_, "");
  std::ranges::sort(words_);
  words_.erase(std::unique(words_.begin(), words_.end()), words_.end());
  for (const std::string& word : words_) shortest_ = std::min(shortest_, word.size());
  for (const std::string& word : words_) openings_.set(opening(word, 0));
}

bool MultiStringFinder::next_word(std::string_view text, Range& range) const {
  for (; range.first < range.last; ++range.depth) {
    if (range.first + 1 == range.last) return text.starts_with(words_[range.first]);
    if (words_[range.first].size() == range.depth) return true;
    if (text.size() == range.depth) return false;
    const auto byte = [&](std::string_view word) { return static_cast<unsigned char>(word[range.depth]); };
    if (byte(words_[range.first]) == byte(text) && byte(words_[range.last - 1]) == byte(text)) continue;
    const auto candidates = std::span(words_).subspan(range.first, range.last - range.first);
    const auto kept = std::ranges::equal_range(candidates, byte(text), {}, byte);
    range.first += static_cast<size_t>(kept.begin() - candidates.begin());
    range.last = range.first + kept.size();
  }
  return false;
}

}  // namespace reproof::output
