// What compilers, build tools and tracebacks print. It may quote a label, and is never a result.

#include <utility>

#include "checks/frameworks/framework.hpp"

namespace reproof::output {
namespace {

/// `  12 | code` and `> 12 | code`; below those, `     | ^~~` too.
bool has_gutter(std::string_view body, bool below_gutter) {
  eat_any(body, {"> ", "❯ "});
  eat_blanks(body);
  if (!eat_digits(body) && !below_gutter) return false;
  eat_blanks(body);
  return starts_with_any(body, {"|", "│"});
}

/// Node prints `/path/file.js:12` above the line that threw.
bool is_script_position(std::string_view body) {
  if (!is_digit(body.back())) return false;
  const std::string_view file = body.substr(0, body.find_last_not_of("0123456789") + 1);
  return starts_with_any(body, {"/", "file://", "node:", "[eval]", "[stdin]"}) && file.ends_with(':') &&
         (!body.starts_with('/') || ends_with_any(file, {"js:", "ts:", "jsx:", "tsx:"}));
}

/// `[3/8] ` or `[ 40%] `.
bool eat_step_number(std::string_view& body) {
  std::string_view rest = body;
  if (!eat(rest, "[")) return false;
  eat_blanks(rest);
  if (!eat_digits(rest) || !(eat(rest, "%] ") || (eat(rest, "/") && eat_digits(rest) && eat(rest, "] ")))) {
    return false;
  }
  body = rest;
  return true;
}

class ToolchainFormat : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    const std::string_view body = line.body;
    const Next next = std::exchange(next_, Next::Anything);
    if (body.empty()) return LineUse::None;
    if (has_gutter(body, next == Next::Gutter)) {
      next_ = Next::Gutter;
      return LineUse::Source;
    }
    if (next == Next::Source) return LineUse::Source;
    if (next == Next::WarnedSource && line.indent > 0 && !parse_marked(body)) return LineUse::Source;
    if (next == Next::PerhapsSource && has_any_char(body, "\";") && !parse_marked(body) &&
        !is_diagnostic(body)) {
      return LineUse::Source;
    }
    if (next == Next::IndentedSource && line.indent > indent_) {
      next_ = next;
      return LineUse::Source;
    }
    if (line.indent >= 2 && body.starts_with("File \"") && contains(body, "\", line ")) {
      next_ = Next::IndentedSource;
      indent_ = line.indent;
      return LineUse::Taken;
    }
    if (is_script_position(body)) {
      next_ = Next::Source;
      return LineUse::Taken;
    }
    if (std::string_view step = body; eat_step_number(step)) {
      after_step_ = true;
      if (starts_with_any(step, {"Building ", "Linking ", "Built ", "Generating ", "Compiling "}))
        return LineUse::Taken;
    }
    if (line.indent > 0 || !contains(body, ":")) return LineUse::None;
    return read_diagnostic(line, out);
  }

  /// make gives up at the first recipe that fails.
  void outline(std::string_view line, LineUse /*use*/, Outline& out) override {
    if (starts_with_any(line, {"make", "gmake"}) && contains(line, ": *** ")) out.has_steps = true;
  }

 private:
  enum class Next { Anything, Source, PerhapsSource, WarnedSource, IndentedSource, Gutter };

  static bool is_diagnostic(std::string_view body) { return eat_location(body); }

  LineUse read_diagnostic(const Line& line, CheckRecorder& out) {
    std::string_view rest = line.body;
    if (eat_location(rest)) {
      // Boost.Test, CppUTest and UnitTest++ word a failed check as a compiler would.
      if (starts_with_any(rest, {"error: in \"", "fatal error: in \"", "error: Failure in "}))
        return LineUse::None;
      if (starts_with_any(rest, {"error: ", "fatal error: ", "error TS"})) {
        out.builder().add_build_error();
      } else if (before(rest, ": ").ends_with("Warning")) {
        next_ = Next::WarnedSource;
        return LineUse::Taken;
      } else if (!starts_with_any(rest, {"warning: ", "note: "})) {
        return LineUse::None;
      }
      next_ = Next::PerhapsSource;
      return LineUse::Taken;
    }
    // Ninja lists the outputs of the step that failed, each with a space after it.
    if (eat(rest, "FAILED: ") && line.text.ends_with(' ') && (after_step_ || rest.starts_with("[code="))) {
      out.builder().add_build_error();
      return LineUse::Taken;
    }
    if (starts_with_any(line.body, {"ninja: build stopped", "collect2: error", "error: could not compile"}) ||
        contains_any(line.body, {": undefined reference to ", " - error TS", ": error: linker command"})) {
      out.builder().add_build_error();
      return LineUse::Taken;
    }
    return LineUse::None;
  }

  Next next_ = Next::Anything;
  size_t indent_ = 0;
  bool after_step_ = false;
};

}  // namespace

const Framework toolchain_framework{.make_format = make_format<ToolchainFormat>};

}  // namespace reproof::output
