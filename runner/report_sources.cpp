#include "runner/report_sources.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace reproof {
namespace {

constexpr std::size_t largest_source = std::size_t{8} << 20;

/// In the text as a report holds it, where each stray byte is one U+FFFD.
std::size_t utf16_length(std::string_view bytes) {
  std::size_t units = 0;
  for (const char c : valid_utf8(bytes)) {
    const auto byte = static_cast<unsigned char>(c);
    units += byte >= 0xF0 ? 2 : (byte & 0xC0) == 0x80 ? 0 : 1;
  }
  return units;
}

class Lines {
 public:
  explicit Lines(std::string_view bytes) : bytes_(bytes) {
    for (std::size_t at = bytes.find('\n'); at != bytes.npos; at = bytes.find('\n', at + 1))
      starts_.push_back(at + 1);
  }

  [[nodiscard]] Place place(std::size_t offset, std::size_t length, std::string_view replacement) const {
    return {position(offset), position(offset + length), std::string(replacement)};
  }

  /// Without the whole lines at either end that only make the anchor unique.
  [[nodiscard]] Place place(const Splice& splice) const {
    std::string_view before = bytes_.substr(splice.offset, splice.length);
    std::string_view after = splice.text;
    std::size_t offset = splice.offset;
    for (std::size_t size = 0; (size = before.find('\n') + 1) > 0; offset += size) {
      if (size == before.size() || !after.starts_with(before.substr(0, size))) break;
      before.remove_prefix(size);
      after.remove_prefix(size);
    }
    for (std::size_t at = 0; (at = before.rfind('\n')) != before.npos;) {
      if (at > 0 && before[at - 1] == '\r') --at;
      if (at == 0 || !after.ends_with(before.substr(at))) break;
      after.remove_suffix(before.size() - at);
      before = before.substr(0, at);
    }
    return place(offset, before.size(), after);
  }

 private:
  [[nodiscard]] Position position(std::size_t offset) const {
    const auto line = static_cast<std::size_t>(std::ranges::upper_bound(starts_, offset) - starts_.begin());
    const std::size_t start = starts_[line - 1];
    return {line, utf16_length(bytes_.substr(start, offset - start)) + 1};
  }

  std::string_view bytes_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace

void attach_sources(Report& report, const Plan& plan, const Project& project) {
  if (project.root != project.top) report.subfolder = project.root.lexically_relative(project.top).string();

  std::map<std::string_view, const Cell*> planned;
  for (const Cell& cell : plan.cells) {
    if (cell.mutant() != nullptr) planned.emplace(cell.mutation->id, &cell);
  }
  std::map<const Source*, Lines> lines;
  const auto lines_of = [&](const Source& source) -> const Lines& {
    return lines.try_emplace(&source, source.bytes).first->second;
  };
  const auto keep = [&](const std::string& name, const Source& source) {
    if (source.bytes.size() <= largest_source) report.sources.try_emplace(name, source.bytes);
  };
  for (CellResult& result : report.cells) {
    const auto cell = planned.find(result.id);
    if (cell == planned.end()) continue;
    // A generated cell's anchor has context, and its mutant may touch other files to have them rebuilt.
    if (const auto& found = cell->second->mutation->origin) {
      const Source& source = *cell->second->mutant()->changes.front().source;
      keep(result.file, source);
      result.place = lines_of(source).place(found->range.begin, found->range.end - found->range.begin,
                                            found->replacement);
      continue;
    }
    const std::vector<FileChange>& changes = cell->second->mutant()->changes;
    const FileChange& first = changes.front();
    for (const FileChange& change : changes)
      keep(&change == &first ? result.file : change.source->file, *change.source);
    result.place = lines_of(*first.source).place(first.splices.front());
  }
}

}  // namespace reproof
