#include "reports/formats/junit.hpp"

#include <fmt/format.h>

#include "reports/digest.hpp"
#include "reports/formats/junit_writer.hpp"

namespace reproof {
namespace {

using Result = JunitCase::Result;

Result result_of(const CellResult& cell, Standing standing) {
  switch (standing) {
    case Standing::Passed:
      return Result::Passed;
    case Standing::Failed:
      return cell.verdict == Verdict::Error || cell.verdict == Verdict::Inconclusive ? Result::Error
                                                                                     : Result::Failure;
    case Standing::Inherited:
    case Standing::Tolerated:
    case Standing::Accepted:
    case Standing::NoEvidence:
    case Standing::NotRun:
    case Standing::Ignored:
      return Result::Skipped;
  }
  return Result::Error;
}

JunitCase case_for(const Report& report, const CellResult& cell, ExitCode run) {
  JunitCase test{.name = cell.name,
                 .result = result_of(cell, standing_of(cell, run)),
                 .id = cell.id,
                 .file = cell.file.empty() ? "" : repository_path(report, cell.file),
                 .line = cell.line,
                 .time = cell.duration};
  if (test.result == Result::Passed) {
    if (cell.verdict == Verdict::Killed) test.body = harmless_excerpt(cell.why);
    return test;
  }
  test.type = name_of(cell.verdict);
  test.message = verdict_phrase(cell) + ": " + cell.why;
  test.body = explanation(cell) + "\n" + harmless_excerpt(cell.diff);
  return test;
}

/// Viewers show test cases and little else, so each remark is one.
JunitSuite suite_for_run(const Report& report) {
  JunitSuite suite{.name = "reproof"};
  if (report.shard) suite.name += fmt::format(" shard {}/{}", report.shard->index, report.shard->count);
  for (const Remark& remark : remarks_on(report)) {
    if (remark.topic == Remark::Topic::Notice) continue;
    const std::string title(title_of(remark.topic));
    suite.cases.push_back({.name = title + ": " + remark.text.substr(0, remark.text.find('\n')),
                           .result = remark.level == Level::Failure ? Result::Error : Result::Skipped,
                           .type = title,
                           .message = remark.text,
                           .body = harmless_excerpt(remark.text)});
  }
  // Some viewers take a file with no test for an error.
  if (suite.cases.empty() && report.cells.empty()) suite.cases.push_back({.name = headline(report)});
  return suite;
}

std::vector<JunitSuite> suites_of(const Report& report) {
  const ExitCode run = exit_code(report);
  std::vector<JunitSuite> suites{suite_for_run(report)};
  std::map<std::string, std::size_t> index_of;
  for (const CellResult& cell : report.cells) {
    const std::string& name = report.scan || cell.fixture.empty() ? cell.file : cell.fixture;
    const auto [entry, is_new] = index_of.emplace(name, suites.size());
    if (is_new) suites.push_back({.name = name});
    suites[entry->second].cases.push_back(case_for(report, cell, run));
  }
  std::erase_if(suites, [](const JunitSuite& suite) { return suite.cases.empty(); });
  return suites;
}

}  // namespace

std::string render_junit(const Report& report) { return write_junit(suites_of(report), report.duration); }

}  // namespace reproof
