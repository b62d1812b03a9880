#include "commands/scan/scan.hpp"

#include <charconv>

#include "cli/commands.hpp"
#include "cli/confinement_options.hpp"
#include "cli/grading.hpp"
#include "cli/project_options.hpp"
#include "commands/scan/emit.hpp"
#include "reports/formats/json_report.hpp"
#include "support/text.hpp"

namespace reproof::cli {
namespace {

Activation strategy_option(const Arguments& arguments) {
  const std::string name = arguments.text("--strategy").value_or("schemata");
  if (name == "schemata") return Activation::Switch;
  if (name == "rebuild") return Activation::Rebuild;
  throw Error("--strategy takes schemata or rebuild, not \"" + name + "\"");
}

std::optional<double> min_score_option(const Arguments& arguments) {
  const auto text = arguments.text("--min-score");
  if (!text) return std::nullopt;
  double percent = 0;
  const char* end = text->data() + text->size();
  const auto [stop, fault] = std::from_chars(text->data(), end, percent);
  if (fault == std::errc() && stop == end && percent >= 0 && percent <= 100) return percent;
  throw Error("--min-score takes a percentage from 0 to 100, not \"" + *text + "\"");
}

/// Read at once, since `--json` may name the same file.
std::optional<UnkilledMutants> unkilled_option(const Arguments& arguments) {
  const auto file = arguments.text("--unkilled");
  if (!file) return std::nullopt;
  const Report saved = read_json_report(read_file(*file), *file);
  if (!saved.scan) throw Error("--unkilled takes the report of a scan, which " + *file + " is not");
  UnkilledMutants unkilled;
  for (const CellResult& cell : saved.cells) {
    if (cell.verdict != Verdict::Killed && cell.verdict != Verdict::Ignored)
      unkilled[cell.file].insert(cell.id);
  }
  return unkilled;
}

ScanOptions scan_options(const Arguments& arguments) {
  ScanOptions options{.run = run_options(arguments),
                      .paths = arguments.all("paths"),
                      .exclusions = {.paths = arguments.all("--exclude"),
                                     .functions = arguments.all("--exclude-function"),
                                     .calls = arguments.all("--exclude-call"),
                                     .yields_to_named = arguments.is_from_settings("--exclude") &&
                                                        !arguments.is_from_settings("paths")},
                      .build_dir = arguments.text("--build-dir"),
                      .build = arguments.text("--build"),
                      .command = arguments.text("--command"),
                      .operators = arguments.text("--operators").value_or("guards"),
                      .since = arguments.text("--since"),
                      .unkilled = unkilled_option(arguments),
                      .sample = arguments.number("--sample", 1, most_count),
                      .seed = arguments.number("--seed", 0, most_count).value_or(0),
                      .only_list = arguments.has("--list"),
                      .min_score = min_score_option(arguments),
                      .rates_tests = arguments.has("--rate-tests"),
                      .emits_fixture = arguments.has("--emit-fixture"),
                      .accepts = arguments.has("--accept"),
                      .reason = arguments.text("--reason").value_or("")};
  const bool is_narrowed = !options.paths.empty() && !arguments.is_from_settings("paths");
  options.exclusions.reports_unused_functions =
      !options.since && !options.unkilled &&
      !(is_narrowed && arguments.is_from_settings("--exclude-function"));
  // What an earlier scan left has no score that a standing threshold could mean.
  if (options.unkilled && arguments.is_from_settings("--min-score")) options.min_score.reset();
  if (options.rates_tests && options.run.resume)
    throw Error("--rate-tests must see every mutant run, and --resume skips some; give one of the two");
  if (options.only_list && options.accepts)
    throw Error("--accept needs findings, and --list runs no mutant; give one of the two");
  if (arguments.has("--reason") && !arguments.is_from_settings("--reason") && !options.accepts)
    throw Error("--reason says why findings are accepted, so it needs --accept");
  options.run.activation = strategy_option(arguments);
  options.run.plan.confinement = confinement_of(arguments);
  options.run.whole_suite = arguments.has("--whole-suite");
  if (options.only_list && arguments.has("--emit-fixture"))
    throw Error("--emit-fixture needs killed mutants, and --list runs none; give one of the two");
  if (const auto file = arguments.text("--emit-fixture")) check_emit_target(*file);
  return options;
}

std::string scan_rerun_line(const Arguments& arguments, const CellResult& cell) {
  return "reproof scan " + shell_quote(cell.file) + " --only " + cell.id +
         as_given(arguments, {"--cwd", "--build-dir", "--build", "--command", "--operators", "--strategy",
                              "--isolation", "--timeout", "--repeat"}) +
         flag_as_given(arguments, "--whole-suite") + confinement_as_given(arguments);
}

ExitCode run_scan(const Arguments& arguments) {
  const ScanOptions options = scan_options(arguments);
  const Project project = chosen_project(arguments);
  std::exception_ptr emit_failure;
  const ExitCode code = grade_and_report(arguments, [&](Progress& progress) {
    Scan result = scan_project(project, options, progress);
    for (CellResult& cell : result.report.cells) cell.rerun = scan_rerun_line(arguments, cell);
    try {
      if (const auto file = arguments.text("--emit-fixture")) progress.notice(emit_fixture(result, *file));
    } catch (const Error&) {
      emit_failure = std::current_exception();  // The reports are written first.
    }
    return std::move(result.report);
  });
  if (emit_failure) std::rethrow_exception(emit_failure);
  return code;
}

}  // namespace

Subcommand scan_command() {
  return {
      "scan", "Find and grade the guards of C, C++, JavaScript, TypeScript, Python, Go and Rust",
      with_grading_options(with_confinement_options({
          {"paths", "PATH", "Default: the project without tests, generated and third-party code", true},
          {"--exclude", "GLOB", "Leave out these files or folders, as in 'src/old/**'", true},
          {"--exclude-function", "GLOB", "Leave out the functions or classes of this name", true},
          {"--exclude-call", "GLOB", "Leave out the calls of this name, and conditions that hold one", true},
          {"-p,--build-dir", "DIR", "The folder of compile_commands.json (default: search for it)"},
          {"--build", "LINE", "The build step (default: cmake --build DIR)"},
          {"--command", "LINE",
           "The suite's command (default: ctest in DIR, the test script's runner, pytest or unittest)"},
          {"--operators", "LIST", "guards, all, or operators and groups by name (default: guards)"},
          {"--since", "REV", "Only lines that changed since the branch left this revision"},
          {"--unkilled", "REPORT", "Only the mutants that this JSON report left unkilled"},
          {"--accept", "", "Record the findings in reproof-accepted.json, so that only new ones fail"},
          {"--reason", "TEXT", "Why the findings that --accept adds are accepted"},
          {"--rate-tests", "", "Try every test on each mutant, and name the tests that add no kill"},
          {"--whole-suite", "", "Run the whole command to its end for every mutant"},
          {"--strategy",
           "NAME",
           "schemata builds once, rebuild for each mutant (default: schemata)",
           false,
           {"schemata", "rebuild"}},
          {"--sample", "N", "Only N of the mutants"},
          {"--seed", "N", "Chooses the sample (default: 0)"},
          {"--list", "", "Show the mutants, and build nothing"},
          {"--emit-fixture", "FILE", "Write the killed mutants as a fixture"},
          {"--min-score", "PERCENT", "Pass with survivors, if the score reaches this"},
      })),
      run_scan};
}

}  // namespace reproof::cli
