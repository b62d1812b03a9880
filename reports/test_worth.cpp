#include "reports/test_worth.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace reproof {
namespace {

/// Who kills whom, by the places of tests and cells in the report.
struct KillTable {
  std::vector<std::set<std::size_t>> cells_by_test;
  std::vector<std::set<std::size_t>> tests_by_cell;
};

KillTable kill_table(const Report& report, const std::vector<std::string>& tests) {
  std::map<std::string_view, std::size_t> places;
  for (std::size_t test = 0; test < tests.size(); ++test) places.emplace(tests[test], test);
  KillTable table;
  table.cells_by_test.resize(tests.size());
  table.tests_by_cell.resize(report.cells.size());
  for (std::size_t cell = 0; cell < report.cells.size(); ++cell) {
    const auto& origin = report.cells[cell].origin;
    if (!origin) continue;
    for (const std::string& name : origin->killing_tests) {
      const auto place = places.find(name);
      if (place == places.end()) continue;
      table.cells_by_test[place->second].insert(cell);
      table.tests_by_cell[cell].insert(place->second);
    }
  }
  return table;
}

/// A few of the tests that `table` still has for these cells, the one that kills the most first.
std::vector<std::size_t> cover_of(std::set<std::size_t> cells, const KillTable& table) {
  std::vector<std::size_t> cover;
  while (!cells.empty()) {
    std::map<std::size_t, std::size_t> kills;
    for (const std::size_t cell : cells) {
      for (const std::size_t test : table.tests_by_cell[cell]) ++kills[test];
    }
    const std::size_t best =
        std::ranges::max_element(kills, {}, [](const auto& entry) { return entry.second; })->first;
    std::erase_if(cells, [&](std::size_t cell) { return table.cells_by_test[best].contains(cell); });
    cover.push_back(best);
  }
  return cover;
}

}  // namespace

std::string_view name_of(Worth worth) {
  switch (worth) {
    case Worth::Needed:
      return "needed";
    case Worth::Covered:
      return "covered";
    case Worth::KillsNothing:
      return "kills-nothing";
  }
  return "";
}

std::vector<TestWorth> worth_of_tests(const Report& report) {
  if (!report.scan) return {};
  const std::vector<std::string>& names = report.scan->tests;
  KillTable table = kill_table(report, names);
  const auto has_one_killer = [&](std::size_t cell) { return table.tests_by_cell[cell].size() == 1; };
  std::vector<TestWorth> tests;
  tests.reserve(names.size());
  for (std::size_t test = 0; test < names.size(); ++test) {
    const std::set<std::size_t>& cells = table.cells_by_test[test];
    tests.push_back({.name = names[test],
                     .kills = cells.size(),
                     .sole_kills = static_cast<std::size_t>(std::ranges::count_if(cells, has_one_killer))});
  }

  // One at a time, the weakest first, so that two tests which cover each other do not both go.
  std::vector<std::size_t> order(tests.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t test) { return std::pair(tests[test].kills, tests.size() - test); });
  for (const std::size_t test : order) {
    if (std::ranges::any_of(table.cells_by_test[test], has_one_killer)) continue;
    tests[test].worth = tests[test].kills == 0 ? Worth::KillsNothing : Worth::Covered;
    for (const std::size_t cell : table.cells_by_test[test]) table.tests_by_cell[cell].erase(test);
  }
  for (std::size_t test = 0; test < tests.size(); ++test) {
    if (tests[test].worth != Worth::Covered) continue;
    for (const std::size_t other : cover_of(table.cells_by_test[test], table))
      tests[test].covered_by.push_back(names[other]);
  }
  return tests;
}

}  // namespace reproof
