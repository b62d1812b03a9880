#pragma once
// reproof-accepted.json: the findings that a project has chosen to live with.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "reports/result.hpp"
#include "support/files.hpp"

namespace reproof {

struct AcceptedEntry {
  Acceptance finding;
  /// The `--operators` that made it. Under others, it may be missing without being gone.
  std::string operators;
  /// How many mutants had its file, function name, operator and text. Only their order tells their ids apart,
  /// so with another number the id may be another guard's.
  std::size_t twins = 1;
  /// What `apply` found: it no longer applies, and whether that is because its code is not where it was.
  bool is_stale = false;
  bool is_displaced = false;
};

/// What a scan looked at, and so what it can say of an entry.
struct ScanCoverage {
  std::string operators;
  /// By the id of each mutant that was generated, chosen or not.
  std::map<std::string, std::size_t> twins;
  std::map<std::string, std::set<std::size_t>> mutated_lines;
  /// The files that were read, and the paths that were asked for. Both are empty in a partial scan.
  std::set<std::string> whole_files;
  std::vector<std::string> whole_paths;
};

class AcceptedFindings {
 public:
  /// Empty if the project has no such file. Throws an Error that names the place of a fault.
  explicit AcceptedFindings(const fs::path& root);

  /// Marks the report's accepted findings, and adds the entries that no longer apply.
  void apply(Report& report, const ScanCoverage& coverage);

  /// After `apply`: writes the file with the report's findings and without its stale entries, and makes the
  /// report say so. Every other entry stays, and a finding whose code has moved keeps its reason. Returns a
  /// sentence on what changed.
  std::string record(Report& report, const ScanCoverage& coverage, const std::string& reason);

 private:
  [[nodiscard]] bool is_missing(const std::string& file) const;
  [[nodiscard]] bool would_be_found(const Acceptance& finding, const ScanCoverage& coverage) const;

  fs::path root_;
  fs::path file_;
  std::vector<AcceptedEntry> entries_;
};

}  // namespace reproof
