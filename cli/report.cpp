#include "cli/commands.hpp"
#include "cli/report_files.hpp"
#include "reports/formats/json_report.hpp"
#include "support/files.hpp"

namespace reproof::cli {
namespace {

ExitCode report(const Arguments& arguments) {
  const auto file = arguments.text("report");
  if (!file) throw Error("name the report to render: a file that --json wrote");
  const Report saved = read_json_report(read_file(*file), *file);
  ReportFiles(arguments).publish(saved);
  return arguments.has("--exit-code") ? exit_code(saved) : ExitCode::Ok;
}

}  // namespace

Subcommand report_command() {
  return {"report", "Render a saved report in other formats",
          with_report_options({
              {"report", "REPORT", "A file that --json wrote"},
              {"--exit-code", "", "Exit as the saved run did, not with 0"},
          }),
          report};
}

}  // namespace reproof::cli
