#include "mutator/generate/insertions.hpp"

#include <algorithm>
#include <map>

#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// File names, without folders, and their lines.
using Mentions = std::map<std::string, std::set<std::size_t>, std::less<>>;

void note_mention(std::string_view line, Mentions& mentions) {
  for (std::size_t colon = line.find(':'); colon != line.npos; colon = line.find(':', colon + 1)) {
    const auto number = leading_number<std::size_t>(line.substr(colon + 1));
    if (!number) continue;
    std::string_view file = line.substr(0, colon);
    // Past the folders, or a colour's escape sequence.
    file.remove_prefix(file.rfind('/') + 1);
    if (const std::size_t colour = file.rfind("\x1b[K"); colour != file.npos) file.remove_prefix(colour + 3);
    mentions[std::string(file)].insert(*number);
    return;
  }
}

/// `whole_files`: a mention of any line counts for all of the file's insertions.
std::set<std::size_t> mentioned_slots(const std::vector<Insertion>& insertions, const Mentions& mentions,
                                      bool whole_files) {
  std::set<std::size_t> slots;
  for (const Insertion& insertion : insertions) {
    const auto lines = mentions.find(fs::path(insertion.source->file).filename().string());
    if (lines == mentions.end()) continue;
    const auto line_at = [&](std::size_t offset) {
      return static_cast<std::size_t>(
                 std::count(insertion.source->bytes.data(), insertion.source->bytes.data() + offset, '\n')) +
             1;
    };
    const auto next = lines->second.lower_bound(line_at(insertion.range.begin));
    if (whole_files || (next != lines->second.end() && *next <= line_at(insertion.range.end)))
      slots.insert(insertion.slot);
  }
  return slots;
}

}  // namespace

std::size_t text_start(std::string_view bytes) { return bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

Range changed_bytes(const Source& source, const Splice& splice) {
  std::string_view old_text = std::string_view(source.bytes).substr(splice.offset, splice.length);
  std::string_view new_text = splice.text;
  const auto head =
      static_cast<std::size_t>(std::ranges::mismatch(old_text, new_text).in1 - old_text.begin());
  old_text.remove_prefix(head);
  new_text.remove_prefix(head);
  const auto tail = static_cast<std::size_t>(
      std::mismatch(old_text.rbegin(), old_text.rend(), new_text.rbegin(), new_text.rend()).first -
      old_text.rbegin());
  const std::size_t begin = splice.offset + head;
  const std::size_t end = begin + old_text.size() - tail;
  // White space at the start belongs to no statement, so the change is taken to start at the next word.
  const std::size_t first = std::min(source.bytes.find_first_not_of(" \t\r\n", begin), source.bytes.size());
  return {first, std::max(end, first + 1)};
}

void sort_outermost_first(std::vector<Insertion>& insertions) {
  std::ranges::sort(insertions, [](const Insertion& a, const Insertion& b) {
    return std::tie(a.range.begin, b.range.end, a.slot) < std::tie(b.range.begin, a.range.end, b.slot);
  });
}

FileChange with_insertions(const std::vector<Insertion>& insertions) {
  // At one offset, inner insertions close first and outer ones open first.
  std::map<std::size_t, std::pair<std::string, std::string>> texts_at;
  for (const Insertion& insertion : insertions) {
    texts_at[insertion.range.begin].second += insertion.before;
    texts_at[insertion.range.end].first.insert(0, insertion.after);
  }
  FileChange change{.source = insertions.front().source};
  for (const auto& [offset, texts] : texts_at)
    change.splices.push_back({.offset = offset, .text = texts.first + texts.second});
  return change;
}

std::set<std::size_t> slots_to_blame(const std::vector<Insertion>& insertions,
                                     std::string_view build_output) {
  Mentions in_errors;
  Mentions anywhere;
  for (const std::string_view line : split_lines(build_output)) {
    if (contains(line, "error")) note_mention(line, in_errors);
    note_mention(line, anywhere);
  }
  for (const bool whole_files : {false, true}) {
    for (const Mentions* mentions : {&in_errors, &anywhere}) {
      if (auto slots = mentioned_slots(insertions, *mentions, whole_files); !slots.empty()) return slots;
    }
  }
  return {};
}

}  // namespace reproof::scan
