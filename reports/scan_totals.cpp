#include "reports/scan_totals.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace reproof {
namespace {

void count_in(Totals& totals, const CellResult& cell) {
  ++totals.mutants;
  if (cell.verdict == Verdict::Killed) ++totals.killed;
  if (cell.verdict == Verdict::Survived) ++totals.survived;
  if (cell.verdict == Verdict::Unreached) ++totals.unreached;
  if (is_finding(cell)) ++totals.findings;
  if (is_accepted(cell)) ++totals.accepted;
}

}  // namespace

std::vector<FileTotals> totals_by_file(const Report& report) {
  std::map<std::string, std::pair<Totals, std::map<std::string, FunctionTotals>>> by_file;
  for (const CellResult& cell : report.cells) {
    if (!cell.origin || cell.verdict == Verdict::Ignored) continue;
    auto& [totals, functions] = by_file[cell.file];
    const std::string& name = cell.origin->function;
    const std::size_t line = cell.line.value_or(1);
    FunctionTotals& function = functions.try_emplace(name, FunctionTotals{name, line}).first->second;
    function.line = std::min(function.line, line);
    count_in(function.totals, cell);
    count_in(totals, cell);
  }
  std::vector<FileTotals> files;
  for (auto& [name, counted] : by_file) {
    FileTotals& file = files.emplace_back(FileTotals{name, counted.first});
    for (auto& entry : counted.second) file.functions.push_back(std::move(entry.second));
    std::ranges::sort(file.functions, {},
                      [](const FunctionTotals& function) { return std::tie(function.line, function.name); });
  }
  return files;
}

}  // namespace reproof
