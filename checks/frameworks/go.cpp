// go test. A log comes before its result under -v, and after it otherwise.

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "checks/frameworks/failure_phase.hpp"
#include "checks/frameworks/framework.hpp"
#include "checks/records/lines.hpp"
#include "support/number.hpp"

namespace reproof::output {
namespace {

class GoFormat : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    std::string_view rest = line.body;
    if (starts_with_any(rest, {R"({"Time":")", R"({"Action":")", R"({"ImportPath":")"}))
      return read_event(rest, out);
    // A test's own output may lack its last line end.
    if (!current_.empty() && !rest.starts_with("--- ") && rest.ends_with("s)") && contains(rest, "--- ")) {
      const std::string_view end = rest.substr(rest.rfind("--- "));
      if (is_result(end) && logs_.contains(without_timing(end.substr(10)))) rest = end;
    }
    if (opens(rest, "panic: ") && out.is_open()) out.detail(rest);
    note_failed_init(rest, out);
    if (has_panicked_ && !silent_failure_.empty() && is_cleanup_frame(rest))
      out.builder().blame(std::exchange(silent_failure_, ""), InfraFailure::Hook);
    if (!active_ && !starts_with_any(rest, {"=", "-", "o", "F", "?"})) return LineUse::None;
    if (eat_any(rest, {"=== RUN ", "=== PAUSE ", "=== CONT ", "=== NAME "})) {
      out.reset();
      current_ = trim(rest);
      silent_failure_.clear();
      if (logs_.size() < kMostUnfinished) logs_.try_emplace(current_);
      active_ = true;
      return LineUse::Taken;
    }
    if (is_result(rest)) {
      const Outcome outcome = rest[4] == 'P'   ? Outcome::Passed
                              : rest[4] == 'F' ? Outcome::Failed
                                               : Outcome::Skipped;
      open_result(without_timing(rest.substr(10)), outcome, out);
      active_ = true;
      log_indent_ = npos;
      return LineUse::Taken;
    }
    // A package's line names no test.
    if (starts_with_any(line.text, {"ok  \t", "FAIL\t", "?   \t"}) &&
        (ends_with_any(rest, {" failed]", "(cached)", " files]", " to run]"}) || has_duration(rest))) {
      if (rest.ends_with(" failed]")) out.builder().add_build_error();
      out.reset();
      active_ = has_panicked_ = false;
      logs_.clear();
      current_.clear();
      return LineUse::Taken;
    }
    if (!active_) return LineUse::None;
    if (line.indent > log_indent_) return LineUse::Taken;
    log_indent_ = npos;
    if ((line.indent == 0 && (current_.empty() || !contains(rest, "    "))) || !is_log_entry(rest))
      return LineUse::None;
    log_indent_ = std::max<size_t>(line.indent, 4);
    if (out.is_open()) {
      add_entry(rest, out);
    } else {
      keep_log(current_, rest);
    }
    return LineUse::Taken;
  }

  /// A package that reaches its end says PASS or FAIL, which a panic or an exit prevents. `-failfast` leaves
  /// no trace. A package is named only after its tests.
  void outline(std::string_view line, LineUse use, Outline& out) override {
    if (use != LineUse::Source && (opens(line, "=== RUN ") || is_result(line)) &&
        !std::exchange(in_package_, true))
      out.next_program();
    if (opens(line, "=== RUN ")) {
      if (out.running != "Go") out.begin_program("Go");
      said_fail_ = false;
    } else if (is_any(line, {"PASS", "FAIL"})) {
      if (out.running == "Go") out.end_program(false);
      said_fail_ = line == "FAIL";
    } else if (starts_with_any(line, {"ok  \t", "FAIL\t"}) &&
               (has_duration(line) || contains(line, "\t(cached)"))) {
      const std::string_view package = before(line.substr(5), "\t");
      if (!std::exchange(said_fail_, false) && line.starts_with("FAIL")) {
        out.note_stop(fmt::format(
            "a panic or an exit ended the package {}; mend or skip the test that causes it", package));
      }
      out.end_program(false);
      if (std::exchange(in_package_, false)) out.prefixes[out.program] = fmt::format("{}.", package);
      out.next_program();
    }
  }

 private:
  /// An entry is indented, and may follow a test's own unfinished line, which this takes off.
  static bool is_log_entry(std::string_view& text) {
    const size_t indent = before(text, ".go:").rfind("    ");
    if (indent != npos && contains(text, ".go:")) text.remove_prefix(indent + 4);
    std::string_view rest = text;
    return contains(before(rest, " "), ".go:") && eat_location(rest);
  }

  void add_entry(std::string_view entry, CheckRecorder& out) {
    const std::string_view place = before(entry, " ");
    if (contains(place, ".go:") && eat_location(entry)) {
      out.place(place.substr(0, place.rfind(':')));
      silent_failure_.clear();
    }
    out.detail(entry);
    out.message(entry);
  }

  /// A panic of the body is raised again after the clean-ups, so only one of theirs has this on its stack.
  static bool is_cleanup_frame(std::string_view text) { return opens(text, "testing.(*common).runCleanup("); }

  /// A panic with a package's initialiser on its stack.
  void note_failed_init(std::string_view text, const CheckRecorder& out) {
    has_panicked_ = has_panicked_ || opens(text, "panic: ");
    if (has_panicked_ && (text.ends_with(".init()") || (text.ends_with("()") && contains(text, ".init."))))
      out.builder().add_infra_failure(InfraFailure::NotStarted);
  }

  void keep_log(std::string_view test, std::string_view entry) {
    const auto log = logs_.find(test);
    if (log != logs_.end() && log->second.size() < kMostEntries)
      log->second.emplace_back(entry.substr(0, 512));
  }

  void open_result(std::string_view test, Outcome outcome, CheckRecorder& out,
                   std::string_view package = "") {
    out.open(test, outcome);
    silent_failure_ = outcome == Outcome::Failed ? test : "";
    const auto log = logs_.find(std::string(package).append(test));
    if (log == logs_.end()) return;
    for (const std::string& entry : log->second) add_entry(entry, out);
    logs_.erase(log);
  }

  /// `go test -json`, which mixes the events of several packages.
  LineUse read_event(std::string_view text, CheckRecorder& out) {
    const auto event = nlohmann::json::parse(text, nullptr, false);
    const auto field = [&](const char* key) {
      return event.contains(key) && event.at(key).is_string() ? clean_text(event.at(key).get<std::string>())
                                                              : "";
    };
    const std::string action = field("Action");
    if (action.empty()) return LineUse::None;
    const std::string test = field("Test");
    const std::string package = field("Package") + " ";
    const std::string output = field("Output");
    std::string_view entry = trim(output);
    out.reset();
    if (action == "build-fail" || entry.ends_with(" [build failed]")) out.builder().add_build_error();
    note_failed_init(entry, out);
    if (action == "run" && logs_.size() < kMostUnfinished) logs_.try_emplace(package + test);
    if (const InfraFailure cause = infra_failure_in(entry); cause != InfraFailure::None) {
      out.builder().add_infra_failure(cause);
      if (!test.empty()) out.builder().blame(test, cause);
    }
    if (const auto log = logs_.find(package + test);
        is_cleanup_frame(entry) && log != logs_.end() && log->second.size() == 1)
      out.builder().blame(test, InfraFailure::Hook);
    if (entry.starts_with("panic: ") || is_log_entry(entry)) keep_log(package + test, entry);
    if (!test.empty() && is_any(action, {"pass", "fail", "skip"})) {
      open_result(test,
                  action == "pass"   ? Outcome::Passed
                  : action == "fail" ? Outcome::Failed
                                     : Outcome::Skipped,
                  out, package);
      out.close();
    }
    return LineUse::Taken;
  }

  static bool is_result(std::string_view text) {
    return starts_with_any(text, {"--- PASS: ", "--- FAIL: ", "--- SKIP: "});
  }

  static bool has_duration(std::string_view text) {
    const size_t tab = text.find('\t', 5);
    if (tab == npos) return false;
    text.remove_prefix(tab + 1);
    return eat_digits(text) && eat(text, ".") && eat_digits(text) && eat(text, "s");
  }

  static constexpr size_t kMostUnfinished = 4096;
  static constexpr size_t kMostEntries = 16;

  bool active_ = false;
  bool has_panicked_ = false;
  /// The test that has just failed, if it logged nothing. A panic in a clean-up is then its only fault.
  std::string silent_failure_;
  /// Under -v: the test that is printing, and what each test without a result has logged.
  std::string current_;
  std::map<std::string, std::vector<std::string>, std::less<>> logs_;
  /// Lines further in than this continue a log entry.
  size_t log_indent_ = npos;
  // For the outline.
  bool in_package_ = false;
  bool said_fail_ = false;
};

std::vector<std::string> go_test_names(std::string_view listing) {
  std::vector<std::string> names;
  for (const std::string_view line : split_lines(listing)) {
    if (starts_with_any(line, {"Test", "Fuzz", "Example"}) && !contains(line, " ")) names.emplace_back(line);
  }
  return names;
}

/// A log and a failure print alike, and name a file without its folder. The source tells the rest.
bool fails_in_cleanup(const std::string& place, std::string_view test, const TrialAccess& access) {
  const size_t line = whole_number(std::string_view(place).substr(place.rfind(':') + 1)).value_or(0);
  const std::string found = access.run(
      fmt::format("find . -name {} -exec grep -lF 'Cleanup(func' {{}} +", shell_quote(before(place, ":"))));
  const std::vector<std::string_view> files = split_lines(found);
  return std::ranges::any_of(files, [&](std::string_view file) {
    const std::string source = access.read(std::string(file)).value_or("");
    const std::vector<std::string_view> lines = split_lines(source);
    if (line == 0 || line > lines.size() || contains(lines[line - 1], ".Log")) return false;
    return (files.size() == 1 || contains(source, before(test, "/"))) &&
           std::ranges::any_of(functions_around(source, line), [](const EnclosingFunction& function) {
             return function.heading.ends_with("Cleanup(func() {");
           });
  });
}

constexpr Inquiry go_inquiry{.signature = "test.paniconexit0",
                             .list_tests = R"("$p" -test.list .)",
                             .read_list = go_test_names,
                             .lies_in_hook = fails_in_cleanup};

/// For one of its test programs.
constexpr TestSelection go_selection{
    .recognises =
        [](const PlainCommand& command, std::string_view output) {
          return has_argument(command, {"-test."}) && contains(output, "PASS");
        },
    .can_split =
        [](const PlainCommand& command) {
          return fs::path(command.words.front()).filename() != "go" &&
                 !has_argument(command, {"-test.run", "-test.skip", "-test.shuffle"});
        },
    .list = [](const PlainCommand& command) { return if_compiled(command, command.call + " -test.list ."); },
    .read =
        [](const PlainCommand&, std::string_view listing) {
          std::vector<ListedTest> tests;
          for (std::string& name : go_test_names(listing)) add_listed(tests, std::move(name));
          return tests;
        },
    .select =
        [](const PlainCommand& command, std::span<const ListedTest> tests) {
          return fmt::format("{}{} -test.failfast -test.run {}", command.lead, command.call,
                             shell_quote("^(" + escaped_names(tests, "|") + ")$"));
        }};

constexpr ProgramLauncher go_launcher{
    .through =
        [](const PlainCommand& command, const std::string& recorder) {
          const bool is_plain = fs::path(command.words.front()).filename() == "go" &&
                                !has_any_char(recorder, "'") &&
                                !has_argument(command, {"-exec", "-cover", "-fuzz", "-bench", "-json"});
          return is_plain ? "-exec " + shell_quote("sh '" + recorder + "'") : "";
        },
    .removed = "*",
    .stop_flag = " -test.failfast"};

}  // namespace

const Framework go_framework{.make_format = make_format<GoFormat>,
                             .selection = &go_selection,
                             .is_stop_flag =
                                 [](std::string_view word, std::span<const std::string>) {
                                   eat(word, "GOFLAGS=");
                                   return is_any(before(word, "="), {"-failfast", "-test.failfast"});
                                 },
                             .flag_variable = "GOFLAGS",
                             .inquiry = &go_inquiry,
                             .launcher = &go_launcher};

}  // namespace reproof::output
