// Unity, the C test framework: `file.c:12:name:FAIL: message`.

#include "checks/frameworks/framework.hpp"

namespace reproof::output {
namespace {

class UnityFormat : public Format {
 public:
  LineUse read(const Line& line, CheckRecorder& out) override {
    std::string_view text = line.body;
    const size_t file_end = text.find(':');
    if (file_end == npos || !ends_with_any(text.substr(0, file_end), {".c", ".cc", ".cpp"}))
      return LineUse::None;
    text.remove_prefix(file_end + 1);
    if (!eat_digits(text) || !eat(text, ":")) return LineUse::None;
    const std::string_view name = before(text, ":");
    if (name.empty() || is_blank(name.front()) || name.size() == text.size()) return LineUse::None;
    text.remove_prefix(name.size() + 1);
    const std::string_view word = before(text, ":");
    if (!is_any(word, {"PASS", "FAIL", "IGNORE"})) return LineUse::None;
    text.remove_prefix(word.size());
    eat(text, ":");
    out.reset();
    out.detail(trim(text));
    out.record(name, word == "PASS" ? Outcome::Passed : word == "FAIL" ? Outcome::Failed : Outcome::Skipped);
    return LineUse::Taken;
  }
};

}  // namespace

const Framework unity_framework{.make_format = make_format<UnityFormat>};

}  // namespace reproof::output
