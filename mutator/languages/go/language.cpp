#include "mutator/languages/go/language.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mutator/generate/insertions.hpp"
#include "mutator/generate/switch_table.hpp"
#include "mutator/languages/outline/compiled_language.hpp"
#include "support/shell_words.hpp"
#include "support/text.hpp"

namespace reproof::embedded {
std::string_view go_packages();
std::string_view go_outline();
std::string_view go_exits();
std::string_view go_bodies();
std::string_view go_runtime();
}  // namespace reproof::embedded

namespace reproof::scan {
namespace {

/// The last `-tags` of a line, as one word. A word of GOFLAGS counts too.
std::string tags_flag_in(const std::string& command) {
  std::string flag = "-tags";
  const std::vector<std::string> words = shell_words(command, ";|&()");
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (const std::size_t at = words[i].find("-tags="); at != std::string::npos) {
      flag = words[i].substr(at, words[i].find(" -", at) - at);
    } else if ((words[i] == "-tags" || words[i] == "--tags") && i + 1 < words.size()) {
      flag = "-tags=" + words[i + 1];
    }
  }
  return flag;
}

/// Tells the compiler that the text behind it lies at `offset`, for tests and panics that show lines.
std::string line_directive(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  return fmt::format("/*line :{}:{}*/", std::ranges::count(before, '\n') + 1, offset - before.rfind('\n'));
}

std::set<std::string_view> packages_used_by(const Outline& outline) {
  const std::vector<std::string_view> names = uses_in(outline, {0, outline.source->bytes.size()});
  return {names.begin(), names.end()};
}

class Go final : public CompiledLanguage {
  [[nodiscard]] std::string_view name() const override { return "go"; }
  [[nodiscard]] bool owns(const fs::path& file) const override { return file.extension() == ".go"; }

  [[nodiscard]] bool is_test(const fs::path& file, std::string_view) const override {
    return std::ranges::count(file, fs::path("testdata")) > 0;
  }

  /// Only a scan has a command, and only its sites need types, for which all imports must be compiled.
  void outline(const ParseRequest& request, const std::function<void(Outline)>& use) const override {
    read_outlines(
        {.files = {{"packages.go", embedded::go_packages()},
                   {"outline.go", embedded::go_outline()},
                   {"exits.go", embedded::go_exits()},
                   {"bodies.go", embedded::go_bodies()}},
         .interpreter = {"sh", "-c",
                         R"(d=${0%/*}; exec go run "$0" "$d/outline.go" "$d/exits.go" "$d/bodies.go" "$@")"},
         .needs = "Go 1.18 or newer",
         .arguments = {request.command.empty() ? "-untyped" : tags_flag_in(request.command)},
         .reads_project = true},
        request, use);
  }

  [[nodiscard]] const Spelling& spelling() const override {
    static const Spelling words{
        .nothing = "false",
        .swapped = [](std::string_view, std::string_view to) { return std::string(to); },
        .may_be_equal = "({0}) == ({1})"};
    return words;
  }

  [[nodiscard]] std::string is_on(std::size_t slot, std::string_view differs) const override {
    return fmt::format("reproof_FILE_on({}, {})", slot, differs);
  }

  // Go has no conditional expression. A comparison has no type, so `== true` suits every boolean one. The
  // parser gives the switches of all other values.

  [[nodiscard]] Insertion switch_for(const Candidate& candidate, std::size_t slot) const override {
    if (candidate.change != Change::Inverted) return CompiledLanguage::switch_for(candidate, slot);
    Candidate inverted = candidate;
    inverted.own_switch = {"((", fmt::format(") == true != {})", switch_test)};
    return CompiledLanguage::switch_for(inverted, slot);
  }

  /// For a forced condition, `if_false` also has the right value after an `if_true` that is false.
  [[nodiscard]] Around choosing(const std::string& if_true, const std::string& if_false) const override {
    return {"(((", fmt::format(") == true && ({}) || ({})) == true)", if_true, if_false)};
  }

  [[nodiscard]] Around replacing(const std::string& condition, const std::string& other) const override {
    return {fmt::format("(({0} && ({1}) == true || !{0} && (", condition, other), ") == true) == true)"};
  }

  /// Beside the original body, an import is still in use.
  [[nodiscard]] std::optional<Around> body_switch(const ChangedBody& body) const override {
    if (!std::ranges::includes(packages_used_by(body.mutated), packages_used_by(body.original)))
      return std::nullopt;
    const std::string place = line_directive(body.original.source->bytes, body.range.begin);
    return Around(fmt::format("{{ if {0} {1}{2} else {1}", is_on(body.slot, "true"), place,
                              body.mutated.text(body.copy)),
                  " }");
  }

  [[nodiscard]] std::string compiling_line(const std::string& command) const override {
    return with_test_flag(command, "go", "-exec true");
  }

  /// A copy has the lines of its original, so an error in it tells only the function.
  [[nodiscard]] std::set<std::size_t> blamed_slots(const std::vector<Insertion>& insertions,
                                                   std::string_view build_output) const override {
    return std::ranges::any_of(insertions, &Insertion::keeps_warnings)
               ? slots_to_blame(insertions, build_output)
               : CompiledLanguage::blamed_slots(insertions, build_output);
  }

  [[nodiscard]] Splice runtime(const Source& source, std::size_t,
                               const std::string& settings) const override {
    return {.offset = source.bytes.size(), .text = with_settings(embedded::go_runtime(), settings)};
  }

  void complete(Mutant& mutant, const std::vector<Insertion>& insertions) const override {
    for (FileChange& change : mutant.changes) {
      const std::string& file = change.source->file;
      for (Splice& splice : change.splices)
        splice.text = replace_all(splice.text, "reproof_FILE", probe_mark(file));
      const auto own = std::ranges::find(insertions, change.source, &Insertion::source);
      add_splice(change, {.offset = own->prologue,
                          .text = R"(; import (reproof_atomic "sync/atomic"; reproof_syscall "syscall"; )"
                                  R"(reproof_unsafe "unsafe"))"});
    }
  }

  [[nodiscard]] std::vector<ErrorPlace> errors_in(std::string_view build_output) const override {
    std::vector<ErrorPlace> errors;
    for (const std::string_view line : split_lines(build_output)) {
      if (auto place = error_place_in(line)) errors.push_back(std::move(*place));
    }
    return errors;
  }

  [[nodiscard]] bool counts_characters() const override { return false; }
};

}  // namespace

const Language& go_language() {
  static const Go language;
  return language;
}

}  // namespace reproof::scan
