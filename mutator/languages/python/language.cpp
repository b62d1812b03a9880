#include "mutator/languages/python/language.hpp"

#include <fmt/format.h>

#include "mutator/languages/outline/outlined_language.hpp"
#include "project/python.hpp"
#include "support/text.hpp"

namespace reproof::embedded {
std::string_view python_outline();
std::string_view python_runtime();
}  // namespace reproof::embedded

namespace reproof::scan {
namespace {

std::string python_token(std::string_view written, std::string_view to) {
  if (written == "not") return "not not";
  if (written == "is" || written == "in") return written == "is" ? "is not" : "not in";
  if (written.starts_with("is") || written.starts_with("not")) return written.starts_with("is") ? "is" : "in";
  return std::string(to);
}

/// In ASCII, so that it holds under any encoding of the file.
std::string bytes_literal(std::string_view bytes) {
  std::string literal = "b'";
  for (const char c : bytes) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '\'' && c != '\\';
    literal += is_plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return literal + "'";
}

class Python final : public OutlinedLanguage {
  [[nodiscard]] std::string_view name() const override { return "python"; }
  [[nodiscard]] bool owns(const fs::path& file) const override { return file.extension() == ".py"; }

  /// Scripts that package or test a project are no more its product than tests are.
  [[nodiscard]] bool is_test(const fs::path& file, std::string_view text) const override {
    const bool is_setup = file.filename() == "setup.py" && contains(text, "setup(");
    return is_setup || file.filename() == "noxfile.py" || contains(text, "(unittest.TestCase)");
  }

  [[nodiscard]] OutlineParser parser(const fs::path& root) const override {
    const std::string python = python_of(root);
    return {{{"outline.py", embedded::python_outline()}},
            {contains(python, "/") ? (root / python).string() : python, "-I", "-S"},
            "Python 3.8 or newer"};
  }

  [[nodiscard]] const Spelling& spelling() const override {
    static const Spelling words{"True", "False", "and",        "or",
                                "not ", "None",  python_token, "__reproof__.may_be_equal({0}, {1})"};
    return words;
  }

  /// A slot that is off costs no call.
  [[nodiscard]] std::string is_on(std::size_t slot, std::string_view differs) const override {
    return fmt::format("(__reproof_live__[{0}] and __reproof__.on({0}, {1}))", slot, differs);
  }

  [[nodiscard]] Around choosing(const std::string& if_true, const std::string& if_false) const override {
    return {fmt::format("(({}) if (", if_true), fmt::format(") else ({}))", if_false)};
  }

  [[nodiscard]] Around replacing(const std::string& condition, const std::string& other) const override {
    return {fmt::format("(({}) if {} else (", other, condition), "))"};
  }

  [[nodiscard]] Around preceding(const std::string& expression, ProbePoint::Form) const override {
    return {expression + "; ", ""};
  }

  [[nodiscard]] Around rewording(const Candidate& candidate) const override {
    return replacing("False", candidate.flat_replacement);
  }

  [[nodiscard]] Splice runtime(const Source&, std::size_t prologue,
                               const std::string& settings) const override {
    const std::string code = fmt::format("{}\n_switch = install({})\n", embedded::python_runtime(), settings);
    return {.offset = prologue,
            .text = fmt::format(
                "__reproof__ = __import__('sys').modules.get('_reproof_switch') or "
                "(lambda names: __import__('builtins').exec({}, names) or names['_switch'])({{}}); "
                "__reproof_live__ = __reproof__.live  # noqa\n",
                bytes_literal(code))};
  }
};

}  // namespace

const Language& python_language() {
  static const Python language;
  return language;
}

}  // namespace reproof::scan
