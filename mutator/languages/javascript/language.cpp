#include "mutator/languages/javascript/language.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "mutator/generate/insertions.hpp"
#include "mutator/languages/javascript/importers.hpp"
#include "mutator/languages/outline/outlined_language.hpp"
#include "support/error.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof::embedded {
std::string_view javascript_outline();
std::string_view javascript_runtime();
std::string_view babel_parser();
std::string_view babel_licence();
}  // namespace reproof::embedded

namespace reproof::scan {
namespace {

/// After a `#!` line.
std::size_t first_comment_at(std::string_view bytes) {
  return bytes.starts_with("#!") ? std::min(bytes.find('\n'), bytes.size() - 1) + 1 : text_start(bytes);
}

/// TypeScript reads it only on a line of its own.
constexpr const char* no_type_check = "// @ts-nocheck\n";

/// Behind an opening block comment, since Jest reads a test's settings only from there.
Splice without_type_check(const FileChange& change) {
  const std::string_view bytes = change.source->bytes;
  std::size_t at = first_comment_at(bytes);
  const std::size_t end = bytes.find("*/", at);
  const bool keeps_comment =
      end != bytes.npos && (change.splices.empty() || change.splices.front().offset >= end + 2);
  if (keeps_comment && trim(bytes.substr(at)).starts_with("/*")) at = end + 2;
  return {.offset = at, .text = std::string("/* eslint-disable */ ") + no_type_check};
}

bool imports_a_test_runner(std::string_view written) {
  if (trim(written).starts_with("/") || trim(written).starts_with("*")) return false;
  const std::string line = replace_all(replace_all(written, "'", "\""), "require(", "from ");
  return std::ranges::any_of(std::array{"node:test", "vitest", "@jest/globals"}, [&](const char* runner) {
    return contains(line, fmt::format("from \"{}\"", runner));
  });
}

class JavaScript final : public OutlinedLanguage {
  [[nodiscard]] std::string_view name() const override { return "javascript"; }

  [[nodiscard]] bool owns(const fs::path& file) const override {
    constexpr std::array extensions{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"};
    return std::ranges::count(extensions, file.extension().string()) > 0 && file.stem().extension() != ".d";
  }

  /// Settings and bundles are no more the product than tests are.
  [[nodiscard]] bool is_test(const fs::path& file, std::string_view text) const override {
    constexpr std::array kinds{".config", ".conf", ".setup", ".min", ".stories", ".test-d"};
    return std::ranges::count(kinds, file.stem().extension().string()) > 0 ||
           contains(file.string(), "/__mocks__/") ||
           std::ranges::any_of(split_lines(text), imports_a_test_runner);
  }

  [[nodiscard]] OutlineParser parser(const fs::path&) const override {
    if (embedded::babel_parser().empty())
      throw Error(
          "this reproof was built without its parser of JavaScript; run `scripts/setup release`, and build "
          "it again");
    return {{{"outline.cjs", embedded::javascript_outline()},
             {"node_modules/@babel/parser/index.js", embedded::babel_parser()},
             {"node_modules/@babel/parser/LICENSE", embedded::babel_licence()}},
            {"node"},
            "Node.js 18 or newer"};
  }

  [[nodiscard]] const Spelling& spelling() const override {
    static const Spelling words{
        .nothing = "undefined",
        .swapped = [](std::string_view written,
                      std::string_view to) { return std::string(to) + (written.size() == 3 ? "=" : ""); },
        .may_be_equal = "typeof ({0}) !== 'number' || typeof ({1}) !== 'number' || ({0}) === ({1})"};
    return words;
  }

  [[nodiscard]] std::string is_on(std::size_t slot, std::string_view differs) const override {
    return fmt::format("__reproof_on({}, {})", slot, differs);
  }

  // No text opens with a parenthesis, which would continue a line that has no semicolon.
  [[nodiscard]] Around choosing(const std::string& if_true, const std::string& if_false) const override {
    return {"!!((", fmt::format(") ? {} : {})", if_true, if_false)};
  }

  [[nodiscard]] Around replacing(const std::string& condition, const std::string& other) const override {
    return {fmt::format(" __reproof_value({} ? ({}) : (", condition, other), "))"};
  }

  [[nodiscard]] Around emptying(const std::string& condition) const override {
    return {fmt::format("{{ if ({}) return; ", condition), " }"};
  }

  [[nodiscard]] Around preceding(const std::string& expression, ProbePoint::Form form) const override {
    if (form == ProbePoint::Form::Statement) return {expression + "; ", ""};
    return {"{ " + expression + "; ", " }"};
  }

  [[nodiscard]] Around rewording(const Candidate& candidate) const override {
    return {" /* " + replace_all(printable(candidate.flat_replacement), "*", " * ") + " */ ", " /**/"};
  }

  /// At the end, where it moves no line and no directive. Its functions are hoisted.
  [[nodiscard]] Splice runtime(const Source& source, std::size_t,
                               const std::string& settings) const override {
    return {.offset = source.bytes.size(),
            .text = fmt::format("\n;{}\nfunction __reproof_settings() {{ return {}; }}\n",
                                embedded::javascript_runtime(), settings)};
  }

  [[nodiscard]] Splice exemptions(const Source& source) const override {
    return {.offset = first_comment_at(source.bytes),
            .text = std::string("/* eslint-disable */ /* istanbul ignore file */ /* c8 ignore start */ ") +
                    (is_typescript(source.file) ? no_type_check : "")};
  }

  /// The added line may matter to a test, and most mutants do without it.
  [[nodiscard]] bool always_changes_includers() const override { return false; }

  /// As in "error TS2532:".
  [[nodiscard]] bool blames_includers(std::string_view output) const override {
    for (std::size_t at = output.find(" TS"); at != output.npos; at = output.find(" TS", at + 1)) {
      if (leading_number(output.substr(at + 3))) return true;
    }
    return false;
  }

  [[nodiscard]] std::map<std::string, Includers> includers_of(const fs::path& root,
                                                              const std::vector<fs::path>&,
                                                              const std::set<std::string>& files,
                                                              Sources& sources) const override {
    return files.empty() ? std::map<std::string, Includers>()
                         : find_importers(open_project(root), files, sources);
  }

  void ease_written(FileChange& change) const override {
    if (is_typescript(change.source->file)) add_splice(change, without_type_check(change));
  }
};

}  // namespace

const Language& javascript_language() {
  static const JavaScript language;
  return language;
}

}  // namespace reproof::scan
