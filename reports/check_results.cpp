#include "reports/check_results.hpp"

#include <map>
#include <set>
#include <string_view>

#include "checks/records/check_names.hpp"

namespace reproof {
namespace {

struct TriedSuite {
  std::size_t baseline = 0;
  std::vector<std::string> passed;
  std::vector<const CellResult*> cells;
};

std::vector<TriedSuite> tried_suites(const Report& report) {
  std::vector<TriedSuite> suites;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> numbers;
  for (std::size_t i = 0; i < report.baselines.size(); ++i) {
    const BaselineResult& baseline = report.baselines[i];
    const auto [number, is_new] = numbers.try_emplace({baseline.build, baseline.command}, suites.size());
    if (is_new) suites.push_back({.baseline = i});
    std::vector<std::string>& passed = suites[number->second].passed;
    passed.insert(passed.end(), baseline.checks.begin(), baseline.checks.end());
  }
  for (const CellResult& cell : report.cells) {
    const auto number = numbers.find({cell.build, cell.command});
    if (number != numbers.end()) suites[number->second].cells.push_back(&cell);
  }
  return suites;
}

std::set<std::string> red_names_of(const CellResult& cell, output::CheckNames& names) {
  std::set<std::string> red;
  // What failed in a flaky cell is not known to be the mutant's doing.
  if (cell.reason == Reason::Flaky) return red;
  for (const std::string& check : cell.red_checks) {
    for (std::string& name : names.of_red(check)) red.insert(std::move(name));
  }
  return red;
}

}  // namespace

std::vector<CheckResult> check_results(const Report& report) {
  std::vector<CheckResult> results;
  for (const TriedSuite& suite : tried_suites(report)) {
    output::CheckNames names(suite.passed);
    std::map<std::string, std::size_t> places;
    const auto result_of = [&](const std::string& name) -> CheckResult& {
      const auto [place, is_new] = places.try_emplace(name, results.size());
      if (is_new) results.push_back({.baseline = suite.baseline, .name = name});
      return results[place->second];
    };
    for (const CellResult* cell : suite.cells) {
      std::set<std::string> red = red_names_of(*cell, names);
      const std::vector<std::string> named = names.named_by(cell->expect_red);
      // A kill is the grader's word that the named check went red, though its failure may have no record.
      if (cell->verdict == Verdict::Killed && named.size() == 1) red.insert(named.front());
      for (const std::string& name : red) result_of(name).red_in.push_back(cell->id);
      for (const std::string& name : named) result_of(name).named_by.push_back(cell->id);
    }
  }
  return results;
}

}  // namespace reproof
