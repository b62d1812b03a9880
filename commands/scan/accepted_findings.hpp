#pragma once
// reproof-accepted.json: the findings that a project has chosen to live with.

#include <functional>
#include <string>
#include <vector>

#include "reports/result.hpp"
#include "support/files.hpp"

namespace reproof {

struct AcceptedEntry {
  Acceptance finding;
  /// The `--operators` that made it. Under others, it may be missing without being gone.
  std::string operators;
};

class AcceptedFindings {
 public:
  /// Empty if the project has no such file. Throws an Error that names the place of a fault.
  explicit AcceptedFindings(const fs::path& root);

  /// Marks the report's accepted findings, and adds the entries that no longer apply. `is_gone` is asked of
  /// those whose mutant is not in the report.
  void apply(Report& report, const std::function<bool(const AcceptedEntry&)>& is_gone) const;

  /// After `apply`: writes the file with the report's findings and without its stale entries, and makes the report
  /// say so. Every other entry stays. Returns a sentence on what changed.
  std::string record(Report& report, const std::string& operators, const std::string& reason);

 private:
  fs::path file_;
  std::vector<AcceptedEntry> entries_;
};

}  // namespace reproof
