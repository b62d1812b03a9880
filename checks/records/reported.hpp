#pragma once
// What frameworks said of their tests through a plug-in. Unlike console text, it leaves no doubt of where a
// name ends or why a test failed.

#include <array>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "checks/records/infra_failure.hpp"
#include "checks/records/multi_string_finder.hpp"
#include "checks/records/names.hpp"
#include "checks/records/outcome.hpp"

namespace reproof::output {

struct ReportedTest {
  /// Or a module.
  std::string file;
  /// The groups around the test, and then the test. Empty for a result of the whole file.
  std::vector<std::string> names;
  /// What the framework puts between them.
  std::string separator = " > ";
  Outcome outcome = Outcome::Passed;
  InfraFailure cause = InfraFailure::None;
  std::string message;
  Period period;
};

struct ReportedFailure {
  std::string id;
  InfraFailure cause = InfraFailure::None;
  /// On one line.
  std::string message;
  Period period;
  bool is_file = false;
  /// A later run of a test with this id passed.
  bool passed_later = false;
};

struct ReportedLabel {
  /// These two are by MatchQuality.
  std::array<Tally, 3> tallies;
  std::array<std::vector<ReportedFailure>, 3> failures;
  /// The failures whose message opens with the label.
  std::vector<ReportedFailure> by_message;
};

/// Bounded, like the rest of a transcript.
struct ReportedRun {
  std::size_t results = 0;
  std::size_t passes = 0;
  std::size_t skipped = 0;
  /// By the label without its failure prefix. Only labels that occurred are here.
  std::unordered_map<std::string, ReportedLabel> labels;
  /// The earliest of each.
  std::vector<std::string> passed;
  std::vector<ReportedFailure> failed;
  /// The files that are a test by themselves.
  std::unordered_set<std::string> passed_files;
};

/// As its framework writes it, behind its file.
std::string id_of(const ReportedTest& test);

void add_reported(const ReportedTest& test, const MultiStringFinder& labels, ReportedRun& run);

}  // namespace reproof::output
