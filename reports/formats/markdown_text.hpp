#pragma once
// Inside these no markup, link, mention or emoji is read.

#include <string>
#include <string_view>

#include <fmt/format.h>

namespace reproof {

/// One line as a code span.
std::string markdown_code(std::string_view line);

/// A fenced block, with no final line end.
std::string markdown_block(std::string_view language, std::string_view lines);

/// A list that shows details while it has used half of its room, then single lines, then only a count.
class MarkdownList {
 public:
  explicit MarkdownList(std::size_t room) : room_(room) {}

  void add(const auto& line, const auto& details) {
    ++size_;
    if (left_out_ == 0) {
      std::string item = "- " + line() + "\n";
      if (text_.size() < room_ / 2) {
        const std::string more = details();
        if (text_.size() + item.size() + more.size() <= room_) item += more;
      }
      if (text_.size() + item.size() <= room_) {
        text_ += item;
        return;
      }
    }
    ++left_out_;
  }

  /// Empty for an empty list.
  [[nodiscard]] std::string section(std::string_view heading) const {
    if (size_ == 0) return "";
    return fmt::format(
        "\n### {} ({})\n\n{}{}", heading, size_, text_,
        left_out_ == 0 ? "" : fmt::format("- … and {} more, in the other reports\n", left_out_));
  }

 private:
  std::size_t room_;
  std::size_t size_ = 0;
  std::size_t left_out_ = 0;
  std::string text_;
};

}  // namespace reproof
