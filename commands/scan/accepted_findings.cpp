#include "commands/scan/accepted_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <tuple>

#include "mutator/fixture/object_fields.hpp"
#include "mutator/limits.hpp"
#include "mutator/regular_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace reproof {
namespace {

constexpr const char* accepted_name = "reproof-accepted.json";
constexpr const char* usual_operators = "guards";

std::vector<AcceptedEntry> read_accepted(const std::string& text) {
  static constexpr std::array keys{Key{"file", Shape::Path},     Key{"function", Shape::Text},
                                   Key{"operator", Shape::Text}, Key{"original", Shape::Text},
                                   Key{"id", Shape::Text},       Key{"operators", Shape::Text},
                                   Key{"twins", Shape::Count},   Key{"reason", Shape::Text}};
  const std::string name = accepted_name;
  const JsonValue list = parse_json(text, name);
  if (list.type != JsonValue::Type::Array)
    throw Error(name + " must be a list in [ ], as `scan --accept` writes it");
  Faults faults(name);
  std::vector<AcceptedEntry> entries;
  for (const JsonValue& item : list.children) {
    const Fields fields(item, keys, "an accepted finding", faults);
    for (const char* key : {"id", "file"})
      fields.require(key, "`scan --accept --only ID` writes a whole entry");
    const auto text_of = [&](std::string_view key) { return fields.text(key).value_or(""); };
    entries.push_back({{text_of("id"), text_of("file"), text_of("function"), text_of("operator"),
                        text_of("original"), text_of("reason")},
                       fields.text("operators").value_or(usual_operators),
                       fields.number("twins").value_or(1)});
  }
  if (!faults.empty()) throw Error(join(faults.lines(), "\n"));
  return entries;
}

/// One line each and no line numbers, so that a diff shows only what was accepted.
std::string accepted_text(std::vector<AcceptedEntry> entries) {
  std::ranges::sort(entries, {}, [](const AcceptedEntry& entry) {
    const Acceptance& one = entry.finding;
    return std::tie(one.file, one.function, one.original, one.operator_name, one.id, one.reason);
  });
  const auto quote = [](const std::string& text) { return json_quoted(valid_utf8(text)); };
  std::vector<std::string> lines;
  lines.reserve(entries.size());
  for (const AcceptedEntry& entry : entries) {
    const Acceptance& one = entry.finding;
    std::string unusual;
    if (entry.operators != usual_operators)
      unusual += fmt::format(R"("operators": {}, )", quote(entry.operators));
    if (entry.twins != 1) unusual += fmt::format(R"("twins": {}, )", entry.twins);
    lines.push_back(fmt::format(
        R"(  {{"file": {}, "function": {}, "original": {}, "operator": {}, "id": {}, {}"reason": {}}})",
        quote(one.file), quote(one.function), quote(one.original), quote(one.operator_name), quote(one.id),
        unusual, quote(one.reason)));
  }
  return lines.empty() ? "[]\n" : "[\n" + join(lines, ",\n") + "\n]\n";
}

std::string with_single_spaces(std::string_view code) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(code)) lines.emplace_back(trim(line));
  return shortened(join(lines, " "), 120);
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
  return text;
}

/// Whether the code stands under an `#if`, in lines that gave no mutant: another build may compile it.
bool may_be_inactive(const std::string& original, const std::string& text,
                     const std::set<std::size_t>& mutated_lines) {
  const std::string code = without_blanks(replace_all(original, "…", ""));
  std::string branch;
  bool is_mutated = false;
  int depth = 0;
  std::size_t number = 0;
  for (const std::string_view written : split_lines(text)) {
    const std::string line = without_blanks(replace_all(valid_utf8(written), "\xEF\xBB\xBF", ""));
    is_mutated = mutated_lines.contains(++number) || is_mutated;
    if (!line.starts_with("#if") && !line.starts_with("#el") && !line.starts_with("#endif")) {
      branch += line;
      continue;
    }
    if (depth > 0 && !is_mutated && contains(branch, code)) return true;
    if (line.starts_with("#if")) ++depth;
    if (line.starts_with("#endif")) --depth;
    branch.clear();
    is_mutated = false;
  }
  return false;
}

/// Of the displaced entries that are like the finding. In its own file it may be their new twin, so `given`
/// counts too.
std::string reason_for(const Acceptance& finding, const std::vector<Acceptance>& displaced,
                       const std::string& given) {
  std::vector<std::string> here;
  std::vector<std::string> elsewhere;
  const auto add = [](std::vector<std::string>& reasons, const std::string& reason) {
    if (!reason.empty() && std::ranges::count(reasons, reason) == 0) reasons.push_back(reason);
  };
  for (const Acceptance& old : displaced) {
    if (old.function == finding.function && old.operator_name == finding.operator_name &&
        old.original == valid_utf8(finding.original))
      add(old.file == finding.file ? here : elsewhere, old.reason);
  }
  if (here.empty() && !elsewhere.empty()) return join(elsewhere, "; ");
  add(here, given);
  return join(here, "; ");
}

}  // namespace

AcceptedFindings::AcceptedFindings(const fs::path& root) : root_(root), file_(root / accepted_name) {
  std::error_code absent;
  if (!fs::exists(fs::symlink_status(file_, absent))) return;
  const std::string text = read_regular_file(file_, accepted_name, 64 * limits::mebibyte);
  if (!trim(text).empty()) entries_ = read_accepted(text);
}

bool AcceptedFindings::is_missing(const std::string& file) const {
  std::error_code unreadable;
  return !fs::exists(root_ / file, unreadable) && !unreadable;
}

bool AcceptedFindings::would_be_found(const Acceptance& finding, const ScanCoverage& coverage) const {
  const fs::path file = root_ / finding.file;
  if (is_missing(finding.file)) {
    return std::ranges::any_of(coverage.whole_paths, [&](const std::string& path) {
      return is_within(file, fs::weakly_canonical(root_ / path));
    });
  }
  const auto lines = coverage.mutated_lines.find(finding.file);
  return coverage.whole_files.contains(finding.file) &&
         !may_be_inactive(finding.original, try_read_file(file).value_or(""),
                          lines != coverage.mutated_lines.end() ? lines->second : std::set<std::size_t>());
}

void AcceptedFindings::apply(Report& report, const ScanCoverage& coverage) {
  if (!report.scan) return;
  std::map<std::string_view, CellResult*> cells;
  for (CellResult& cell : report.cells) cells[cell.id] = &cell;
  for (AcceptedEntry& entry : entries_) {
    const auto mark_stale = [&](const char* why) {
      // Other operators give other twins, and so may give its id to another mutant.
      entry.is_stale = entry.operators == coverage.operators;
      if (entry.is_stale) report.scan->stale_acceptances.push_back({entry.finding, why});
    };
    const auto twins = coverage.twins.find(entry.finding.id);
    if (twins == coverage.twins.end() || twins->second != entry.twins) {
      if (would_be_found(entry.finding, coverage)) {
        mark_stale(twins == coverage.twins.end()
                       ? "the code has changed, and has no such mutant"
                       : "the number of places with this code and function name has changed");
      }
      entry.is_displaced = entry.is_stale || is_missing(entry.finding.file);
      continue;
    }
    const auto found = cells.find(entry.finding.id);
    if (found == cells.end()) continue;
    CellResult& cell = *found->second;
    if (cell.verdict == Verdict::Killed) {
      mark_stale("a test now kills it");
    } else if (cell.verdict == Verdict::Ignored) {
      mark_stale("a comment now suppresses it");
    } else if (cell.origin && is_unnoticed(cell)) {
      cell.origin->accepted = entry.finding.reason;
    }
  }
}

std::string AcceptedFindings::record(Report& report, const ScanCoverage& coverage,
                                     const std::string& reason) {
  if (!report.scan || !is_complete(report)) return "accepted nothing, since the scan is not complete";
  std::vector<Acceptance> displaced;
  for (const AcceptedEntry& entry : entries_) {
    if (entry.is_displaced) displaced.push_back(entry.finding);
  }
  const std::size_t dropped =
      std::erase_if(entries_, [](const AcceptedEntry& entry) { return entry.is_stale; });
  const std::size_t kept = entries_.size();
  std::vector<std::pair<OriginRecord*, std::string>> added;
  for (CellResult& cell : report.cells) {
    if (!cell.origin || !is_finding(cell)) continue;
    Acceptance finding{cell.id,
                       cell.file,
                       cell.origin->function,
                       cell.origin->operator_name,
                       with_single_spaces(cell.origin->original),
                       ""};
    finding.reason = reason_for(finding, displaced, reason);
    added.emplace_back(&*cell.origin, finding.reason);
    entries_.push_back({std::move(finding), coverage.operators, coverage.twins.at(cell.id)});
  }
  replace_file(fs::weakly_canonical(file_), accepted_text(entries_));

  for (const auto& [origin, why] : added) origin->accepted = why;
  for (StaleAcceptance& one : report.scan->stale_acceptances) one.why += ", so it was removed";
  return fmt::format("{} now holds {}: {} added and {} removed; commit it", accepted_name,
                     counted(entries_.size(), "finding"), entries_.size() - kept, dropped);
}

}  // namespace reproof
