// Python's unittest. Each failure has a section with its traceback, after the results that -v prints.

#include <string>
#include <utility>

#include "checks/frameworks/framework.hpp"

namespace reproof::output {
namespace {

/// `module.Class.test` for `test (module.Class.test)`, and for the older `test (module.Class)`.
std::optional<std::string> eat_test_name(std::string_view& text) {
  std::string_view rest = text;
  if (!eat_while(rest, is_word)) return std::nullopt;
  const std::string_view method = text.substr(0, text.size() - rest.size());
  if (!eat(rest, " (")) return std::nullopt;
  const std::string_view path = before(rest, ")");
  if (path == rest || !contains(path, ".") || contains(path, " ")) return std::nullopt;
  text = rest.substr(path.size() + 1);
  return last_component(path) == method ? std::string(path) : std::string(path).append(".").append(method);
}

class UnittestFormat : public Format {
 public:
  [[nodiscard]] bool explains_later() const override { return true; }

  LineUse read(const Line& line, CheckRecorder& out) override {
    std::string_view rest = line.body;
    if (std::exchange(after_rule_, is_rule(rest, '=')) && eat_any(rest, {"FAIL: ", "ERROR: "})) {
      if (const auto name = eat_test_name(rest)) {
        out.reset();
        out.open(*name, Outcome::Failed);
        if (name->starts_with("unittest.loader._FailedTest.")) out.blame(InfraFailure::NotStarted);
        in_section_ = true;
        return LineUse::Taken;
      }
    }
    if (after_rule_ || rest.starts_with("Ran ")) in_section_ = false;
    if (in_section_) {
      if (line.indent > 0 || !(parse_thrown(rest) || rest == "MemoryError")) return LineUse::Taken;
      out.detail(rest);
      out.message(rest);
      // assertEqual puts its own words first.
      if (contains(rest, " : ")) out.message(rest.substr(rest.find(" : ") + 3));
      return LineUse::Report;
    }
    if (!rest.starts_with("test")) return LineUse::None;
    const auto name = eat_test_name(rest);
    if (!name || !eat(rest, " ...")) return LineUse::None;
    if (rest == " ok") out.record(*name, Outcome::Passed);
    if (is_any(rest, {" FAIL", " ERROR"})) out.record(*name, Outcome::Failed);
    if (starts_with_any(rest, {" skipped", " expected failure"})) out.record(*name, Outcome::Skipped);
    return LineUse::Taken;
  }

  void outline(std::string_view line, LineUse use, Outline& out) override {
    if (use == LineUse::None && opens(line, "Ran ") && contains(line, " in "))
      out.stated_total += number_before(line, " test");
  }

 private:
  bool after_rule_ = false;
  bool in_section_ = false;
};

}  // namespace

const Framework unittest_framework{
    .make_format = make_format<UnittestFormat>,
    .is_stop_flag = [](std::string_view word, std::span<const std::string> earlier) {
      return is_any(before(word, "="), {"--failfast"}) ||
             (has_short_flag(word, 'f') && std::ranges::count(earlier, "unittest") > 0);
    }};

}  // namespace reproof::output
