#pragma once
// The report flags of every command that ends in a Report.

#include <filesystem>

#include "cli/command.hpp"
#include "reports/result.hpp"

namespace reproof::cli {

/// `own`, then the options that `ReportFiles` reads.
std::vector<Option> with_report_options(std::vector<Option> own);

// For a command whose result is no Report: what `ReportFiles` does for each file, before the run and after
// it.
void prepare_report_file(const std::string& flag, const std::string& file);
void write_report_file(const std::string& file, const std::string& text);

/// The reports that the user asked for.
class ReportFiles {
 public:
  /// Throws for a file that cannot be written, so that a run fails before it starts and not after. Removes
  /// older files, which could be taken for this run's: read any input reports first.
  explicit ReportFiles(const Arguments& arguments);

  /// Prints the summary and writes each file. If one fails, it writes the others and then throws.
  void publish(const Report& report) const;

 private:
  struct Output {
    std::filesystem::path file;
    std::string (*render)(const Report&);
  };

  std::vector<Output> outputs_;
  bool annotates_;
};

}  // namespace reproof::cli
