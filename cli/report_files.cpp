#include "cli/report_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "reports/annotations.hpp"
#include "reports/elements.hpp"
#include "reports/html/html_report.hpp"
#include "reports/json_report.hpp"
#include "reports/junit.hpp"
#include "reports/markdown.hpp"
#include "reports/sarif.hpp"
#include "reports/summary.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

struct Format {
  const char* flag;
  const char* help;
  std::string (*render)(const Report&);
};

constexpr std::array formats{
    Format{"--json", "Write the report as JSON", render_json},
    Format{"--html", "Write the report as one self-contained web page", render_html},
    Format{"--junit", "Write the report as JUnit XML", render_junit},
    Format{"--sarif", "Write the findings as SARIF 2.1.0", render_sarif},
    Format{"--markdown", "Write a summary for a pull request or a CI job", render_markdown},
    Format{"--elements", "Write the report for mutation-testing-elements", render_elements},
};

constexpr std::string_view standard_output = "-";

/// What the file seems to be, if it is an input that a forgotten FILE made the flag's value.
std::string_view mistaken_input(const std::string& flag, const fs::path& file) {
  const std::string name = file.string();
  if (name.ends_with(".mutations.json")) return "a fixture";
  if (!fs::is_regular_file(file)) return "";
  for (const char* ending : {".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp"}) {
    if (name.ends_with(ending)) return "a source file";
  }
  const std::string old = read_file(file);
  if (!trim(old).starts_with('{')) return "";
  if (contains(old, "\"mutations\"") && !contains(old, "\"schemaVersion\"") && !contains(old, "\"driver\""))
    return "a fixture";
  return flag != "--json" && contains(old, "\"schemaVersion\": 1,") ? "a JSON report" : "";
}

[[noreturn]] void refuse(const std::string& flag, const std::string& why) {
  throw Error(flag + " takes the file to write the report to, and " + why);
}

void check_name(const std::string& flag, const std::string& file) {
  if (file.empty()) refuse(flag, "its name is empty");
  if (const std::string_view input = mistaken_input(flag, file); !input.empty())
    refuse(flag, file + " looks like " + std::string(input));
}

bool is_stream(const fs::path& file) {
  return fs::exists(file) && !fs::is_regular_file(file) && !fs::is_directory(file);
}

void prepare(const fs::path& file) {
  if (file == standard_output || is_stream(file) || fs::is_symlink(file)) return;
  replace_file(file, "");
  fs::remove(file);
}

void write(const fs::path& file, const std::string& text) {
  if (file == standard_output) {
    if (!write_all(STDOUT_FILENO, text)) throw_errno("cannot write to standard output");
  } else if (fs::exists(fs::symlink_status(file))) {
    // A link, a pipe or a device such as /dev/stdout is written through, not replaced.
    write_file(file, text);
  } else {
    replace_file(file, text);
  }
}

}  // namespace

std::vector<Option> with_report_options(std::vector<Option> own) {
  for (const Format& format : formats) own.push_back({format.flag, "FILE", format.help});
  own.push_back({"--annotations", "", "Print the findings as GitHub Actions annotations"});
  return own;
}

ReportFiles::ReportFiles(const Arguments& arguments) : annotates_(arguments.has("--annotations")) {
  std::map<fs::path, std::string> flag_of_file;
  for (const Format& format : formats) {
    const auto file = arguments.text(format.flag);
    if (!file) continue;
    check_name(format.flag, *file);
    outputs_.push_back({*file, format.render});
    if (is_stream(*file)) continue;
    const auto [first, is_new] = flag_of_file.emplace(fs::weakly_canonical(fs::absolute(*file)), format.flag);
    if (!is_new) refuse(format.flag, first->second + " already writes to " + *file);
  }
  for (const Output& output : outputs_) prepare(output.file);
}

void ReportFiles::publish(const Report& report) const {
  const bool output_is_taken = std::ranges::count(outputs_, fs::path(standard_output), &Output::file) > 0;
  const int fd = output_is_taken ? STDERR_FILENO : STDOUT_FILENO;
  const std::string annotations = annotates_ ? render_annotations(report) : "";
  // The exit code carries the result even if nobody reads the text.
  static_cast<void>(write_all(fd, annotations + render_summary(report, Terminal::of(fd))));

  std::vector<std::string> failures;
  for (const Output& output : outputs_) {
    try {
      write(output.file, output.render(report));
    } catch (const std::exception& error) {
      failures.emplace_back(error.what());
    }
  }
  if (!failures.empty()) throw Error(join(failures, "; "));
}

void prepare_report_file(const std::string& flag, const std::string& file) {
  check_name(flag, file);
  prepare(file);
}

void write_report_file(const std::string& file, const std::string& text) { write(file, text); }

}  // namespace reproof::cli
