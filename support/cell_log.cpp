#include "support/cell_log.hpp"

#include <algorithm>

namespace reproof {

void CellLog::append(std::string_view output) {
  const std::size_t for_head = std::min(output.size(), kept_at_each_end - head_.size());
  head_.append(output.substr(0, for_head));
  tail_.append(output.substr(for_head));
  // Trimming at twice the size moves each byte once.
  if (tail_.size() < 2 * kept_at_each_end) return;
  dropped_ += tail_.size() - kept_at_each_end;
  tail_.erase(0, tail_.size() - kept_at_each_end);
}

std::string CellLog::text() const {
  const std::size_t excess = tail_.size() - std::min(tail_.size(), kept_at_each_end);
  const std::size_t dropped = dropped_ + excess;
  const std::string gap =
      dropped == 0 ? "" : "\n[" + std::to_string(dropped) + " bytes were graded but not kept]\n";
  return head_ + gap + tail_.substr(excess);
}

}  // namespace reproof
