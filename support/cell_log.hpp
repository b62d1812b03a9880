#pragma once

#include <string>
#include <string_view>

namespace reproof {

/// The start and the end of what a cell's commands printed. It is kept in memory, where a suite that cleans
/// the tree cannot remove it.
class CellLog {
 public:
  static constexpr std::size_t kept_at_each_end = 256 << 10;

  void append(std::string_view output);

  [[nodiscard]] std::string text() const;

 private:
  std::string head_;
  std::string tail_;
  std::size_t dropped_ = 0;
};

}  // namespace reproof
