#include "mutator/edit/mutant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "mutator/edit/dead_anchor.hpp"
#include "mutator/edit/source_text.hpp"
#include "mutator/limits.hpp"
#include "support/error.hpp"
#include "support/quoting.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

using Kind = MutantProblem::Kind;

/// An edit's two texts as lines, and how many they share at either end.
class Rewrite {
 public:
  Rewrite(std::string_view find, std::string_view replace)
      : length_(find.size()), old_(split(find, '\n')), new_(split(replace, '\n')) {
    const size_t shorter = std::min(old_.size(), new_.size());
    while (head_ < shorter && old_[head_] == new_[head_]) ++head_;
    while (head_ + tail_ < shorter && old_[old_.size() - 1 - tail_] == new_[new_.size() - 1 - tail_]) ++tail_;
  }

  [[nodiscard]] Splice at(const SourceText& source, size_t offset) const {
    const size_t top = source.line_at(offset);
    const size_t start = source.source_offset(offset);
    Splice splice{.offset = start,
                  .length = source.source_offset(offset + length_) - start,
                  .first_line = std::min(top + first_changed() + 1, source.line_count()),
                  .last_line = std::min(top + last_changed() + 1, source.line_count())};
    for (size_t i = 0; i < new_.size(); ++i) {
      splice.text += new_[i];
      if (i + 1 < new_.size()) splice.text += source.line_end(top + counterpart(i));
    }
    return splice;
  }

 private:
  /// A pure insertion changes no old line, and counts for the one beside it.
  [[nodiscard]] size_t first_changed() const { return std::min(head_, old_.size() - 1); }
  [[nodiscard]] size_t last_changed() const { return std::max(first_changed() + 1, old_.size() - tail_) - 1; }

  /// The old line whose line end a new line takes, so that context in a mixed file keeps its bytes.
  [[nodiscard]] size_t counterpart(size_t line) const {
    if (new_.size() - line <= tail_) return old_.size() - (new_.size() - line);
    return std::min(line, last_changed());
  }

  size_t length_;
  std::vector<std::string_view> old_;
  std::vector<std::string_view> new_;
  size_t head_ = 0;
  size_t tail_ = 0;
};

constexpr size_t most_places_listed = 200;

std::string describe_ambiguity(const SourceText& source, const std::vector<size_t>& offsets) {
  std::vector<std::string> lines;
  for (const size_t offset : offsets) {
    std::string line = std::to_string(source.line_at(offset) + 1);
    if (lines.empty() || lines.back() != line) lines.push_back(std::move(line));
  }
  const bool cut = offsets.size() == most_places_listed;
  return fmt::format(
      R"("find" occurs {}{} times in {}, on line{} {}{}; add text that tells them apart, or set "allowMultiple")",
      cut ? "at least " : "", offsets.size(), printable(source.source()->file), lines.size() == 1 ? "" : "s",
      join(lines, ", "), cut ? ", …" : "");
}

std::variant<FileChange, MutantProblem> resolve_edit(const Edit& edit, SourceText& source) {
  const std::string file = printable(source.source()->file);
  const std::string find = with_lf(edit.find);
  const std::string replace = with_lf(edit.replace);
  if (find.empty()) return MutantProblem{Kind::Fixture, R"("find" is empty; give the exact text to replace)"};
  const auto offsets = edit.allow_multiple ? source.find(find, Overlap::Skipped, limits::occurrences + 1)
                                           : source.find(find, Overlap::Counts, most_places_listed);
  if (offsets.empty()) {
    return MutantProblem{Kind::Anchor,
                         fmt::format(R"("find" is not in {}: {})", file, explain_dead_anchor(source, find))};
  }
  if (offsets.size() > 1 && !edit.allow_multiple)
    return MutantProblem{Kind::Anchor, describe_ambiguity(source, offsets)};
  if (offsets.size() > limits::occurrences || offsets.size() * replace.size() > limits::target_bytes) {
    return MutantProblem{
        Kind::Anchor,
        fmt::format(R"(in {} this is over the limit of {} occurrences or {} MiB of new text; narrow "find")",
                    file, limits::occurrences, limits::target_bytes / limits::mebibyte)};
  }
  if (find == replace) {
    return MutantProblem{
        Kind::NoOp,
        fmt::format(R"("replace" equals "find"{}, so line {} of {} does not change; make it break the guard)",
                    edit.find == edit.replace ? "" : " but for line ends",
                    source.line_at(offsets.front()) + 1, file)};
  }
  const Rewrite rewrite(find, replace);
  FileChange change{.source = source.source()};
  change.splices.reserve(offsets.size());
  for (const size_t offset : offsets) change.splices.push_back(rewrite.at(source, offset));
  return change;
}

std::variant<FileChange, MutantProblem> resolve_edit(const Edit& edit, Sources& sources) {
  try {
    return resolve_edit(edit, sources.text(edit.file));
  } catch (const Error& error) {
    return MutantProblem{Kind::Fixture, error.what()};
  }
}

void absorb(Mutant& mutant, FileChange change) {
  const auto same_file = std::ranges::find(mutant.changes, change.source, &FileChange::source);
  if (same_file == mutant.changes.end()) return mutant.changes.push_back(std::move(change));
  std::ranges::move(change.splices, std::back_inserter(same_file->splices));
}

/// What is wrong with one file's splices, which are in order, when taken together.
std::optional<MutantProblem> conflict_in(const FileChange& change) {
  const auto& splices = change.splices;
  if (splices.size() < 2) return std::nullopt;
  const std::string file = printable(change.source->file);
  const auto overlap = std::ranges::adjacent_find(
      splices, [](const Splice& a, const Splice& b) { return a.offset + a.length > b.offset; });
  if (overlap != splices.end()) {
    return MutantProblem{Kind::Anchor, fmt::format("two edits overlap near line {} of {}; make them one edit",
                                                   std::next(overlap)->first_line, file)};
  }
  size_t removed = 0;
  size_t added = 0;
  for (const Splice& splice : splices) {
    removed += splice.length;
    added += splice.text.size();
  }
  if (removed != added || mutated_bytes(change) != change.source->bytes) return std::nullopt;
  return MutantProblem{Kind::NoOp, fmt::format("the edits undo each other, so {} does not change", file)};
}

}  // namespace

std::variant<Mutant, MutantProblem> resolve(const Mutation& mutation, Sources& sources) {
  if (!mutation.defect.empty()) return MutantProblem{Kind::Fixture, mutation.defect};
  if (mutation.edits.empty()) return MutantProblem{Kind::Fixture, "the cell has no edit"};
  MutantProblem all;
  const auto report = [&](const Edit& edit, const MutantProblem& problem) {
    if (all.message.empty()) all.kind = problem.kind;
    all.message.append(all.message.empty() ? "" : "\n").append(located(edit.place, problem.message));
  };
  Mutant mutant;
  for (const Edit& edit : mutation.edits) {
    auto resolved = resolve_edit(edit, sources);
    if (auto* change = std::get_if<FileChange>(&resolved)) {
      absorb(mutant, std::move(*change));
    } else {
      report(edit, std::get<MutantProblem>(resolved));
    }
  }
  for (FileChange& change : mutant.changes) {
    std::ranges::sort(change.splices, {}, &Splice::offset);
    if (const auto conflict = conflict_in(change)) report(mutation.edits.front(), *conflict);
  }
  if (!all.message.empty()) return all;
  return mutant;
}

void touch_files(const std::vector<std::shared_ptr<const Source>>& files, Mutant& mutant) {
  for (const auto& source : files) {
    const auto is_same = [&](const FileChange& change) { return change.source->file == source->file; };
    if (std::ranges::none_of(mutant.changes, is_same))
      mutant.changes.push_back({source, {{.offset = source->bytes.size(), .text = "\n"}}});
  }
}

std::string mutated_bytes(const FileChange& change) {
  const std::string& original = change.source->bytes;
  std::string bytes;
  bytes.reserve(original.size());
  size_t copied = 0;
  for (const Splice& splice : change.splices) {
    bytes.append(original, copied, splice.offset - copied).append(splice.text);
    copied = splice.offset + splice.length;
  }
  return bytes.append(original, copied);
}

}  // namespace reproof
