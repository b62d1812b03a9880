#include "runner/shard/merge.hpp"

#include "cli/commands.hpp"
#include "cli/report_files.hpp"
#include "reports/json_report.hpp"
#include "support/files.hpp"

namespace reproof::cli {
namespace {

ExitCode merge(const Arguments& arguments) {
  std::vector<ShardReport> shards;
  for (const std::string& file : arguments.all("reports"))
    shards.push_back({file, read_json_report(read_file(file), file)});
  const ReportFiles files(arguments);
  const Report report = merge_shards(std::move(shards));
  files.publish(report);
  return exit_code(report);
}

}  // namespace

Subcommand merge_command() {
  return {"merge", "Join the reports of a run's shards",
          with_report_options({{"reports", "REPORT", "The JSON report of every shard", true}}), merge};
}

}  // namespace reproof::cli
