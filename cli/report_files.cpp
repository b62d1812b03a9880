#include "cli/report_files.hpp"

#include <array>

#include "reports/formats/annotations.hpp"
#include "reports/formats/elements.hpp"
#include "reports/formats/json_report.hpp"
#include "reports/formats/junit.hpp"
#include "reports/formats/markdown.hpp"
#include "reports/formats/sarif.hpp"
#include "reports/formats/summary.hpp"
#include "reports/html/html_report.hpp"

namespace reproof::cli {
namespace {

using Format = OutputFormat<Report>;

constexpr std::array formats{
    Format{"--json", "Write the report as JSON", render_json},
    Format{"--html", "Write the report as one self-contained web page", render_html},
    Format{"--junit", "Write the report as JUnit XML", render_junit},
    Format{"--sarif", "Write the findings as SARIF 2.1.0", render_sarif},
    Format{"--markdown", "Write a summary for a pull request or a CI job", render_markdown},
    Format{"--elements", "Write the report for mutation-testing-elements", render_elements},
};

}  // namespace

std::vector<Option> with_report_options(std::vector<Option> own) {
  for (const Format& format : formats) own.push_back({format.flag, "FILE", format.help});
  own.push_back({"--annotations", "", "Print the findings as GitHub Actions annotations"});
  return own;
}

ReportFiles::ReportFiles(const Arguments& arguments)
    : files_(arguments, flags_of(formats)), annotates_(arguments.has("--annotations")) {}

void ReportFiles::publish(const Report& report) const {
  files_.publish(
      [&](const Terminal& terminal) {
        return (annotates_ ? render_annotations(report) : "") + render_summary(report, terminal);
      },
      [&](std::size_t format) { return formats.at(format).render(report); });
}

}  // namespace reproof::cli
