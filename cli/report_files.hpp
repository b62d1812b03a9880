#pragma once
// The report flags of every command that ends in a Report.

#include "cli/output_files.hpp"
#include "reports/result.hpp"

namespace reproof::cli {

/// `own`, then the options that `ReportFiles` reads.
std::vector<Option> with_report_options(std::vector<Option> own);

/// The reports that the user asked for, prepared and published as `OutputFiles` are.
class ReportFiles {
 public:
  explicit ReportFiles(const Arguments& arguments);

  void publish(const Report& report) const;

 private:
  OutputFiles files_;
  bool annotates_;
};

}  // namespace reproof::cli
