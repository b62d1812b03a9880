#include "commands/merge/merge.hpp"

#include "cli/commands.hpp"
#include "cli/report_files.hpp"
#include "reports/formats/json_report.hpp"
#include "support/files.hpp"

namespace reproof::cli {
namespace {

bool is_shard_report(const std::string& file) {
  try {
    return fs::is_regular_file(file) && read_json_report(read_file(file), file).shard.has_value();
  } catch (const Error&) {
    return false;
  }
}

void refuse_to_replace_an_input(const Arguments& arguments, const std::string& output) {
  const std::string refusal = "--json takes the file to write the report to, and " + output;
  // As in `merge --json shard-*.json`, which would cost the first shard's results.
  if (is_shard_report(output)) throw Error(refusal + " is a shard's report");
  for (const std::string& input : arguments.all("reports")) {
    std::error_code absent;
    if (fs::equivalent(input, output, absent)) throw Error(refusal + " is also one of the reports to merge");
  }
}

ExitCode merge(const Arguments& arguments) {
  if (const auto file = arguments.text("--json")) refuse_to_replace_an_input(arguments, *file);
  // Before any refusal, so that an earlier merge's reports are not taken for this one's.
  const ReportFiles files(arguments);
  std::vector<ShardReport> shards;
  for (const std::string& file : arguments.all("reports"))
    shards.push_back({file, read_json_report(read_file(file), file)});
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
