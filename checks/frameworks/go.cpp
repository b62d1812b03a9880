// go test. A log comes before its result under -v, and after it otherwise.

#include <fmt/format.h>

#include "checks/frameworks/framework.hpp"

namespace reproof::output {
namespace {

class GoFormat : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    std::string_view rest = line.body;
    if (!active_ && !starts_with_any(rest, {"=", "-", "o", "F", "?"})) return LineUse::None;
    if (starts_with_any(rest, {"=== RUN ", "=== PAUSE ", "=== CONT ", "=== NAME "})) {
      if (rest.starts_with("=== RUN ") && !contains(rest, "/")) out.reset();
      active_ = true;
      return LineUse::Taken;
    }
    if (is_result(rest)) {
      const Outcome outcome = rest[4] == 'P'   ? Outcome::Passed
                              : rest[4] == 'F' ? Outcome::Failed
                                               : Outcome::Skipped;
      out.open(without_timing(rest.substr(10)), outcome);
      active_ = true;
      log_indent_ = npos;
      return LineUse::Taken;
    }
    // A package's line names no test.
    if (starts_with_any(line.text, {"ok  \t", "FAIL\t", "?   \t"}) &&
        (ends_with_any(rest, {" failed]", "(cached)", " files]", " to run]"}) || has_duration(rest))) {
      if (rest.ends_with(" failed]")) out.builder().add_build_error();
      out.reset();
      active_ = false;
      return LineUse::Taken;
    }
    if (!active_) return LineUse::None;
    if (line.indent > log_indent_) return LineUse::Taken;
    log_indent_ = npos;
    if (line.indent == 0 || !contains(before(rest, " "), ".go:") || !eat_location(rest)) return LineUse::None;
    log_indent_ = line.indent;
    out.detail(rest);
    out.message(rest);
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
  static bool is_result(std::string_view text) {
    return starts_with_any(text, {"--- PASS: ", "--- FAIL: ", "--- SKIP: "});
  }

  static bool has_duration(std::string_view text) {
    const size_t tab = text.find('\t', 5);
    if (tab == npos) return false;
    text.remove_prefix(tab + 1);
    return eat_digits(text) && eat(text, ".") && eat_digits(text) && eat(text, "s");
  }

  bool active_ = false;
  /// Lines further in than this continue a log entry.
  size_t log_indent_ = npos;
  // For the outline.
  bool in_package_ = false;
  bool said_fail_ = false;
};

}  // namespace

const Framework go_framework{.make_format = make_format<GoFormat>,
                             .is_stop_flag =
                                 [](std::string_view word, std::span<const std::string>) {
                                   eat(word, "GOFLAGS=");
                                   return is_any(before(word, "="), {"-failfast", "-test.failfast"});
                                 },
                             .flag_variable = "GOFLAGS"};

}  // namespace reproof::output
