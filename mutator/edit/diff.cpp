#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "mutator/edit/mutant.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr size_t most_lines = 80;
constexpr size_t most_lines_a_side = 30;
constexpr size_t longest_line = 240;
constexpr size_t lead_in = 60;

/// The whole lines that some neighbouring splices touch, before and after.
struct Block {
  size_t offset = 0;
  std::string_view before;
  std::string after;
};

/// Takes from `splices` all that share lines with the first.
Block take_block(std::string_view bytes, std::span<const Splice>& splices) {
  const size_t line_feed = bytes.substr(0, splices.front().offset).rfind('\n');
  Block block{.offset = line_feed == std::string_view::npos ? 0 : line_feed + 1};
  size_t copied = block.offset;
  size_t end = 0;
  do {
    const Splice& splice = splices.front();
    block.after.append(bytes.substr(copied, splice.offset - copied)).append(splice.text);
    copied = splice.offset + splice.length;
    if (copied >= end) end = std::min(bytes.find('\n', copied), bytes.size() - 1) + 1;
    splices = splices.subspan(1);
  } while (!splices.empty() && splices.front().offset < end);
  block.before = bytes.substr(block.offset, end - block.offset);
  block.after.append(bytes.substr(copied, end - copied));
  return block;
}

/// Each with its line end, so that losing the last one is a difference.
std::vector<std::string_view> whole_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

using Lines = std::span<const std::string_view>;

/// How much of a long first line to leave out, so that its change is in view.
size_t hidden_prefix(Lines before, Lines after) {
  if (before.empty() || after.empty()) return 0;
  const std::string_view line = before.front();
  const auto same = static_cast<size_t>(std::ranges::mismatch(line, after.front()).in1 - line.begin());
  return same + lead_in < longest_line ? 0 : same - lead_in;
}

void add_side(std::vector<std::string>& diff, char sign, Lines lines, size_t hidden) {
  for (const std::string_view line : lines.first(std::min(lines.size(), most_lines_a_side))) {
    const std::string_view shown = split_lines(line.substr(hidden)).front();
    diff.push_back(
        fmt::format("{}{}{}", sign, hidden > 0 ? "…" : "", printable(shortened(shown, longest_line))));
    if (!line.ends_with('\n')) diff.emplace_back("\\ No newline at end of file");
    hidden = 0;
  }
  if (lines.size() > most_lines_a_side) {
    diff.push_back(fmt::format("{}… {} more", sign, counted(lines.size() - most_lines_a_side, "line")));
  }
}

/// An empty range is named after the line before it.
std::string range(size_t lines_before, size_t count) {
  if (count == 1) return std::to_string(lines_before + 1);
  return fmt::format("{},{}", lines_before + (count == 0 ? 0 : 1), count);
}

/// False if `diff` became full first.
bool add_file(std::vector<std::string>& diff, const FileChange& change) {
  const std::string_view bytes = change.source->bytes;
  diff.push_back("--- a/" + printable(change.source->file));
  diff.push_back("+++ b/" + printable(change.source->file));
  size_t removed = 0;
  size_t added = 0;
  for (std::span<const Splice> splices = change.splices; !splices.empty();) {
    if (diff.size() >= most_lines) return false;
    const Block block = take_block(bytes, splices);
    const auto old_lines = whole_lines(block.before);
    const auto new_lines = whole_lines(block.after);
    const auto head =
        static_cast<size_t>(std::ranges::mismatch(old_lines, new_lines).in1 - old_lines.begin());
    Lines before = Lines(old_lines).subspan(head);
    Lines after = Lines(new_lines).subspan(head);
    while (!before.empty() && !after.empty() && before.back() == after.back()) {
      before = before.first(before.size() - 1);
      after = after.first(after.size() - 1);
    }
    if (before.empty() && after.empty()) continue;
    const size_t above = head + static_cast<size_t>(std::ranges::count(bytes.substr(0, block.offset), '\n'));
    diff.push_back(fmt::format("@@ -{} +{} @@", range(above, before.size()),
                               range(above + added - removed, after.size())));
    const size_t hidden = hidden_prefix(before, after);
    add_side(diff, '-', before, hidden);
    add_side(diff, '+', after, hidden);
    removed += before.size();
    added += after.size();
  }
  return true;
}

}  // namespace

std::string unified_diff(const Mutant& mutant) {
  std::vector<std::string> diff;
  for (const FileChange& change : mutant.changes) {
    if (diff.size() < most_lines && add_file(diff, change)) continue;
    diff.emplace_back("… more changes are not shown");
    break;
  }
  return diff.empty() ? "" : join(diff, "\n") + "\n";
}

}  // namespace reproof
