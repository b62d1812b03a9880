#include "mutator/languages/outline/outlined_language.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "mutator/generate/insertions.hpp"
#include "mutator/generate/switch_table.hpp"
#include "support/json/json.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

Insertion insertion_at(const Candidate& candidate, std::size_t slot,
                       std::pair<std::string, std::string> around) {
  return {.source = candidate.source,
          .range = candidate.range,
          .slot = slot,
          .before = std::move(around.first),
          .after = std::move(around.second),
          .includers = candidate.includers,
          .prologue = candidate.prologue};
}

/// The innermost point in which `change` starts, and those that start within it.
std::vector<const ProbePoint*> points_for(const Outline& outline, const Range& change) {
  std::vector<const ProbePoint*> points;
  const ProbePoint* innermost = nullptr;
  for (const ProbePoint& point : outline.points) {
    if (point.extent.holds(change.begin)) {
      if (innermost == nullptr || innermost->extent.holds(point.extent)) innermost = &point;
    } else if (change.holds(point.extent.begin)) {
      points.push_back(&point);
    }
  }
  if (innermost != nullptr) points.push_back(innermost);
  return points;
}

bool points_cover(const Outline& outline, const Range& change, const std::vector<const ProbePoint*>& points) {
  for (std::size_t at = change.begin; at < std::min(change.end, outline.source->bytes.size()); ++at) {
    const auto holds_it = [&](const Range& range) { return range.holds(at); };
    if (std::isspace(static_cast<unsigned char>(outline.source->bytes[at])) == 0 &&
        std::ranges::none_of(points, holds_it, &ProbePoint::extent) &&
        std::ranges::none_of(outline.comments, holds_it))
      return false;
  }
  return !points.empty();
}

std::string runtime_settings(const fs::path& table, std::size_t slots) {
  using namespace switch_layout;
  return fmt::format(
      R"({{"table": {}, "alarm": {}, "mode": {}, "limit": {}, "hits": {}, "loaded": {}, "header": {}, )"
      R"("idle": {}, "probing": {}, "firstSlot": {}, "mostHits": {}, "slots": {}}})",
      json_quoted(valid_utf8(table.string())), +LoopAlarm, +Mode, +HitLimit, +Hits, +Loaded, +HeaderWords,
      idle, probing, first_slot, most_counted_hits, slots);
}

}  // namespace

std::vector<std::string> OutlinedLanguage::find_candidates(const ParseRequest& request,
                                                           const OperatorChoice& operators, Sources& sources,
                                                           CandidateSet& found) const {
  if (request.files.empty()) return {};
  std::set<std::string> files;
  for (const auto& source : request.files) files.insert(source->file);
  const auto includers = includers_of(request.project.root, request.builds, files, sources);
  this->outline(request, [&](const Outline& outline) {
    Findings findings = mutants_of(outline, operators, spelling());
    if (const auto own = includers.find(outline.source->file); own != includers.end()) {
      for (Candidate& candidate : findings.candidates) candidate.includers = own->second;
    }
    found.add(*outline.source, std::move(findings), LineIndex(outline.source->bytes));
  });
  return {};
}

Insertion OutlinedLanguage::switch_for(const Candidate& candidate, std::size_t slot) const {
  const Spelling& words = spelling();
  const std::string differs = is_on(slot, words.yes);
  if (const auto& [before, after] = candidate.own_switch; !before.empty()) {
    return insertion_at(
        candidate, slot,
        {replace_all(before, switch_test, differs), replace_all(after, switch_test, differs)});
  }
  if (candidate.change == Change::Emptied) return insertion_at(candidate, slot, emptying(differs));
  if (candidate.change == Change::Replaced) {
    return insertion_at(
        candidate, slot,
        replacing(candidate.differs_when.empty() ? differs : is_on(slot, candidate.differs_when),
                  candidate.flat_replacement));
  }
  // Each outcome of the condition is turned into the other, or kept, while the mutant is on.
  const std::string kept = forced(is_on(slot, words.no), candidate.change, words);
  return insertion_at(
      candidate, slot,
      choosing(candidate.change == Change::ToTrue ? kept : forced(differs, Change::Inverted, words),
               candidate.change == Change::ToFalse ? kept : differs));
}

Insertion OutlinedLanguage::probe_for(const Candidate& candidate, std::size_t slot, AtCompileTime) const {
  // In a probe, no switch is on.
  if (!candidate.own_switch.first.empty()) return switch_for(candidate, slot);
  const std::string hit = is_on(slot, spelling().yes);
  return insertion_at(
      candidate, slot,
      candidate.change == Change::Emptied ? emptying(hit) : replacing(hit, std::string(spelling().nothing)));
}

void OutlinedLanguage::probe_changes(const ParseRequest& request,
                                     const std::multimap<std::size_t, const FileChange*>& changes,
                                     Probes& probes) const {
  const std::set<std::shared_ptr<const Source>> distinct(request.files.begin(), request.files.end());
  std::mutex mutex;
  const ParseRequest once{request.project, {distinct.begin(), distinct.end()}, {}, request.jobs};
  this->outline(once, [&](const Outline& outline) {
    const std::scoped_lock lock(mutex);
    for (const auto& [slot, change] : changes) {
      if (change->source != outline.source) continue;
      for (const Splice& splice : change->splices) {
        const Range changed = changed_bytes(*outline.source, splice);
        const auto holds_change = [&](const Range& comment) { return comment.holds(changed); };
        const auto points = std::ranges::any_of(outline.comments, holds_change)
                                ? std::vector<const ProbePoint*>()
                                : points_for(outline, changed);
        if (!points_cover(outline, changed, points)) probes.partial.insert(slot);
        const std::string hit = is_on(slot, spelling().yes);
        for (const ProbePoint* point : points) {
          probes.insertions.push_back(insertion_at(
              {.source = outline.source, .range = point->range, .prologue = outline.prologue}, slot,
              point->form == ProbePoint::Form::Expression ? replacing(hit, std::string(spelling().nothing))
                                                          : preceding(hit, point->form)));
        }
      }
    }
  });
}

void OutlinedLanguage::add_splice(FileChange& change, Splice added) {
  if (added.text.empty()) return;
  const auto next = std::ranges::find_if(change.splices, [&](const Splice& splice) {
    return splice.offset >= added.offset || splice.offset + splice.length > added.offset;
  });
  if (next != change.splices.end() && next->offset < added.offset) {
    next->text.insert(std::min(added.offset - next->offset, next->text.size()), added.text);
  } else {
    change.splices.insert(next, std::move(added));
  }
}

Mutant OutlinedLanguage::instrumented(std::vector<Insertion> insertions, const fs::path& table,
                                      std::size_t slots) const {
  std::map<std::string, std::vector<Insertion>> by_file;
  std::map<std::string_view, std::shared_ptr<const Source>> includers;
  for (Insertion& insertion : insertions) {
    for (const auto& source : insertion.includers) includers.try_emplace(source->file, source);
    by_file[insertion.source->file].push_back(std::move(insertion));
  }
  Mutant mutant;
  for (auto& [file, own] : by_file) {
    sort_outermost_first(own);
    FileChange& change = mutant.changes.emplace_back(with_insertions(own));
    Splice added = runtime(*change.source, own.front().prologue, runtime_settings(table, slots));
    if (added.offset == change.source->bytes.size()) {
      change.splices.push_back(std::move(added));
    } else {
      add_splice(change, std::move(added));
    }
    add_splice(change, exemptions(*change.source));
  }
  for (const auto& [file, source] : includers) {
    FileChange change{source};
    if (!by_file.contains(source->file)) ease_written(change);
    if (!change.splices.empty()) mutant.changes.push_back(std::move(change));
  }
  return mutant;
}

std::set<std::size_t> OutlinedLanguage::blamed_slots(const std::vector<Insertion>& insertions,
                                                     std::string_view build_output) const {
  return slots_to_blame(insertions, build_output);
}

void OutlinedLanguage::ease_build(Mutant& mutant, const Candidate& candidate) const {
  add_splice(mutant.changes.front(), exemptions(*candidate.source));
}

Mutant OutlinedLanguage::reworded(std::span<const Candidate* const> candidates) const {
  std::map<std::string, std::vector<Insertion>> by_file;
  for (const Candidate* candidate : candidates) {
    by_file[candidate->source->file].push_back(insertion_at(*candidate, 0, rewording(*candidate)));
  }
  Mutant mutant;
  for (auto& [file, own] : by_file) {
    sort_outermost_first(own);
    add_splice(mutant.changes.emplace_back(with_insertions(own)), exemptions(*own.front().source));
  }
  return mutant;
}

}  // namespace reproof::scan
