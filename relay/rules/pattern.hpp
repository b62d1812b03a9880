#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "relay/rule.hpp"
#include "relay/scanning.hpp"

namespace reproof::relay {

/// `matches_pattern` for a pattern that meets every frame: the usual shapes take no call.
class Pattern {
 public:
  explicit Pattern(std::string text)
      : text_(std::move(text)), literal_(std::min(text_.find('*'), text_.size())) {}

  [[nodiscard]] bool matches_all() const { return literal_ == 0 && text_.size() == 1; }

  [[nodiscard]] bool matches(std::string_view text) const {
    if (!starts_with_short(text, {text_.data(), literal_})) return false;
    if (literal_ == text_.size()) return text.size() == literal_;
    return literal_ + 1 == text_.size() || matches_pattern(text_, text);
  }

 private:
  std::string text_;
  /// How much precedes the first star.
  size_t literal_;
};

}  // namespace reproof::relay
