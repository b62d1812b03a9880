#include "reports/formats/worst_first.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "reports/scan_gaps.hpp"

namespace reproof {

std::vector<const CellResult*> worst_first(const Report& report) {
  std::unordered_map<const CellResult*, std::size_t> ranks;
  for (const Gap& gap : ranked_gaps(report)) {
    for (const CellResult* cell : gap.cells) ranks[cell] = gap.rank;
  }
  std::vector<const CellResult*> cells;
  cells.reserve(report.cells.size());
  for (const CellResult& cell : report.cells) cells.push_back(&cell);
  std::ranges::sort(cells, {}, [&](const CellResult* cell) {
    const auto rank = ranks.find(cell);
    return std::tuple(cell->attribution != Attribution::New,
                      rank == ranks.end() ? report.cells.size() + 1 : rank->second,
                      cell->verdict != Verdict::Survived, cell);
  });
  return cells;
}

}  // namespace reproof
