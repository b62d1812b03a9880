#include "reports/formats/markdown_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace reproof {
namespace {

std::string fence_for(std::string_view text, std::size_t least) {
  std::size_t longest = 0;
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  std::string fence(std::max(least, longest + 1), '`');
  return fence;
}

/// cmark takes no longer run of backticks for a fence, so the text is left with none.
std::string with_short_runs(std::string_view text) {
  const std::string run(32, '`');
  return replace_all(text, run, run + " ");
}

}  // namespace

std::string markdown_code(std::string_view line) {
  const std::string text = with_short_runs(line);
  const bool needs_space = text.empty() || text.front() == '`' || text.back() == '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence_for(text, 1), needs_space ? " " : "", text);
}

std::string markdown_block(std::string_view language, std::string_view lines) {
  const std::string text = with_short_runs(lines);
  return fmt::format("{0}{1}\n{2}\n{0}", fence_for(text, 3), language, text);
}

}  // namespace reproof
