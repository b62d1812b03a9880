// go test. A log comes before its result under -v, and after it otherwise.

#include "checks/frameworks/format.hpp"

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
    if (starts_with_any(rest, {"--- PASS: ", "--- FAIL: ", "--- SKIP: "})) {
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

 private:
  static bool has_duration(std::string_view text) {
    const size_t tab = text.find('\t', 5);
    if (tab == npos) return false;
    text.remove_prefix(tab + 1);
    return eat_digits(text) && eat(text, ".") && eat_digits(text) && eat(text, "s");
  }

  bool active_ = false;
  /// Lines further in than this continue a log entry.
  size_t log_indent_ = npos;
};

}  // namespace

std::unique_ptr<Format> go_format() { return std::make_unique<GoFormat>(); }

}  // namespace reproof::output
