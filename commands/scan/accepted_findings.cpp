#include "commands/scan/accepted_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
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
  static constexpr std::array keys{Key{"file", Shape::Path},      Key{"function", Shape::Text}, Key{"operator", Shape::Text},
                                   Key{"original", Shape::Text},  Key{"id", Shape::Text},       Key{"operators", Shape::Text},
                                   Key{"reason", Shape::Text}};
  const std::string name = accepted_name;
  const JsonValue list = parse_json(text, name);
  if (list.type != JsonValue::Type::Array) throw Error(name + " must be a list in [ ], as `scan --accept` writes it");
  Faults faults(name);
  std::vector<AcceptedEntry> entries;
  for (const JsonValue& item : list.children) {
    const Fields fields(item, keys, "an accepted finding", faults);
    for (const char* key : {"id", "file"}) fields.require(key, "`scan --accept --only ID` writes a whole entry");
    const auto text_of = [&](std::string_view key) { return fields.text(key).value_or(""); };
    entries.push_back({{text_of("id"), text_of("file"), text_of("function"), text_of("operator"), text_of("original"), text_of("reason")},
                       fields.text("operators").value_or(usual_operators)});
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
  for (const auto& [one, operators] : entries) {
    lines.push_back(fmt::format(R"(  {{"file": {}, "function": {}, "original": {}, "operator": {}, "id": {}, {}"reason": {}}})",
                                quote(one.file), quote(one.function), quote(one.original), quote(one.operator_name), quote(one.id),
                                operators == usual_operators ? "" : R"("operators": )" + quote(operators) + ", ", quote(one.reason)));
  }
  return lines.empty() ? "[]\n" : "[\n" + join(lines, ",\n") + "\n]\n";
}

std::string with_single_spaces(std::string_view code) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(code)) lines.emplace_back(trim(line));
  return shortened(join(lines, " "), 120);
}

}  // namespace

AcceptedFindings::AcceptedFindings(const fs::path& root) : file_(root / accepted_name) {
  std::error_code absent;
  if (!fs::exists(fs::symlink_status(file_, absent))) return;
  const std::string text = read_regular_file(file_, accepted_name, 64 * limits::mebibyte);
  if (!trim(text).empty()) entries_ = read_accepted(text);
}

void AcceptedFindings::apply(Report& report, const std::function<bool(const AcceptedEntry&)>& is_gone) const {
  if (!report.scan) return;
  std::map<std::string_view, CellResult*> cells;
  for (CellResult& cell : report.cells) cells[cell.id] = &cell;
  for (const AcceptedEntry& entry : entries_) {
    const auto found = cells.find(entry.finding.id);
    CellResult* cell = found != cells.end() ? found->second : nullptr;
    const auto is_stale = [&](const char* why) { report.scan->stale_acceptances.push_back({entry.finding, why}); };
    if (cell == nullptr) {
      if (is_gone(entry)) is_stale("the code has changed, and has no such mutant");
    } else if (cell->verdict == Verdict::Killed) {
      is_stale("a test now kills it");
    } else if (cell->verdict == Verdict::Ignored) {
      is_stale("a comment now suppresses it");
    } else if (cell->origin && is_unnoticed(*cell)) {
      cell->origin->accepted = entry.finding.reason;
    }
  }
}

std::string AcceptedFindings::record(Report& report, const std::string& operators, const std::string& reason) {
  if (!report.scan || !is_complete(report)) return "accepted nothing, since the scan is not complete";
  std::set<std::string> stale;
  for (const StaleAcceptance& one : report.scan->stale_acceptances) stale.insert(one.entry.id);
  const std::size_t dropped = std::erase_if(entries_, [&](const AcceptedEntry& entry) { return stale.contains(entry.finding.id); });
  const std::size_t kept = entries_.size();
  for (const CellResult& cell : report.cells) {
    if (!cell.origin || !is_finding(cell)) continue;
    entries_.push_back({{cell.id, cell.file, cell.origin->function, cell.origin->operator_name, with_single_spaces(cell.origin->original), reason}, operators});
  }
  replace_file(fs::weakly_canonical(file_), accepted_text(entries_));

  for (CellResult& cell : report.cells) {
    if (cell.origin && is_finding(cell)) cell.origin->accepted = reason;
  }
  for (StaleAcceptance& one : report.scan->stale_acceptances) one.why += ", so it was removed";
  return fmt::format("{} now holds {}: {} added and {} removed; commit it", accepted_name, counted(entries_.size(), "finding"),
                     entries_.size() - kept, dropped);
}

}  // namespace reproof
