#include "mutator/languages/rust/language.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "mutator/languages/outline/compiled_language.hpp"
#include "mutator/languages/rust/body_switch.hpp"
#include "mutator/languages/rust/sites.hpp"
#include "support/text.hpp"

namespace reproof::embedded {
std::string_view rust_runtime();
}  // namespace reproof::embedded

namespace reproof::scan {
namespace {

using rust::Node;

/// What the switches and their runtime may raise. `warnings` does not cover a lint that is denied by name.
constexpr const char* allowed_lints =
    "#![allow(unknown_lints, warnings, unused, unsafe_code, unused_qualifications, unused_results, "
    "unused_extern_crates, unreachable_pub, trivial_numeric_casts, trivial_casts, missing_unsafe_on_extern, "
    "unsafe_attr_outside_unsafe, unconditional_panic, arithmetic_overflow, rust_2018_idioms, "
    "rust_2024_compatibility)]";

/// No `allow` overrides a `forbid`, in an attribute or in a manifest's lints.
std::vector<std::size_t> forbids_in(const Source& source) {
  constexpr std::string_view word = "forbid";
  std::vector<std::size_t> offsets;
  const std::string_view text = source.bytes;
  for (std::size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    const std::string_view line = text.substr(0, at).substr(text.rfind('\n', at) + 1);
    const bool is_level = source.file.ends_with(".toml")
                              ? line.ends_with('"') && text.substr(at).starts_with("forbid\"")
                              : trim(line).starts_with("#") && text.substr(at).starts_with("forbid(");
    if (is_level) offsets.push_back(at);
  }
  return offsets;
}

/// It needs words that compilers before 1.82 refuse.
bool names_edition_2024(const Source& source) {
  return source.file.ends_with(".toml") && contains(source.bytes, "\"2024\"");
}

/// Calls `use` with each node that holds the range, outermost first.
void for_each_around(const Node& node, const Range& range, const std::function<void(const Node&)>& use) {
  for (const Node& child : node.children) {
    if (!child.range.holds(range)) continue;
    use(child);
    for_each_around(child, range, use);
  }
}

/// The `const` of a function's modifiers.
std::optional<Range> const_keyword(const Node& node) {
  if (node.kind != "function_item") return std::nullopt;
  const Node& modifiers = node.first([](const Node& child) { return child.kind == "function_modifiers"; });
  return modifiers.text.starts_with("const") ? std::optional(modifiers.children.front().range) : std::nullopt;
}

/// CI often has cargo colour its output.
std::string without_colours(std::string_view output) {
  std::string plain;
  for (std::size_t at = 0; at < output.size(); ++at) {
    if (output[at] == '\x1b') {
      at = std::min(output.find('m', at), output.size());
    } else {
      plain += output[at];
    }
  }
  return plain;
}

class Rust final : public CompiledLanguage {
  [[nodiscard]] std::string_view name() const override { return "rust"; }
  [[nodiscard]] bool owns(const fs::path& file) const override { return file.extension() == ".rs"; }

  /// A build script is no more the product than a test is.
  [[nodiscard]] bool is_test(const fs::path& file, std::string_view) const override {
    std::error_code absent;
    return file.filename() == "build.rs" && fs::exists(file.parent_path() / "Cargo.toml", absent);
  }

  void outline(const ParseRequest& request, const std::function<void(Outline)>& use) const override {
    for (const auto& source : request.files) use(rust::outline_of(source, {}));
  }

  std::vector<std::string> find_candidates(const ParseRequest& request, const OperatorChoice& operators,
                                           Sources& sources, CandidateSet& found) const override {
    const fs::path& root = request.project.root;
    std::map<fs::path, rust::Module> modules;
    rust::Module other{.standing = {.skipped = "in no module that reproof can find"}};
    if (fs::exists(root / "Cargo.toml")) {
      modules = rust::modules_of(root, request.command);
    } else {
      other = {rust::host_configuration(root, request.command)};
    }
    for (const auto& source : request.files) {
      const auto module = modules.find(root / source->file);
      Findings findings = mutants_of(
          rust::outline_of(source, module == modules.end() ? other : module->second), operators, spelling());
      const Includers includers = includers_of(root, {}, {source->file}, sources)[source->file];
      for (Candidate& candidate : findings.candidates) candidate.includers = includers;
      found.add(*source, std::move(findings), LineIndex(source->bytes));
    }
    return {};
  }

  /// The files above it that its switches depend on.
  [[nodiscard]] std::map<std::string, Includers> includers_of(const fs::path& root,
                                                              const std::vector<fs::path>&,
                                                              const std::set<std::string>& files,
                                                              Sources& sources) const override {
    std::map<std::string, Includers> includers;
    for (const std::string& file : files) {
      if (!owns(file)) continue;
      for (fs::path folder = file; !folder.empty();) {
        folder = folder.parent_path();
        for (const char* name : {"Cargo.toml", "lib.rs", "main.rs", "mod.rs"}) {
          std::error_code absent;
          if (folder / name == file || !fs::is_regular_file(fs::symlink_status(root / folder / name, absent)))
            continue;
          const auto above = sources.get(folder / name);
          if (names_edition_2024(*above) || !forbids_in(*above).empty()) includers[file].push_back(above);
        }
      }
    }
    return includers;
  }

  [[nodiscard]] const Spelling& spelling() const override {
    static const Spelling words{
        .nothing = "loop {}",
        .swapped = [](std::string_view, std::string_view to) { return std::string(to); },
        .may_be_equal = "(({0}) < ({1})) != (({0}) <= ({1}))"};
    return words;
  }

  [[nodiscard]] std::string is_on(std::size_t slot, std::string_view differs) const override {
    return fmt::format("reproof_switch::on({}, {})", slot, differs);
  }

  [[nodiscard]] Around choosing(const std::string& if_true, const std::string& if_false) const override {
    return {"(if (", fmt::format(") {{ {} }} else {{ {} }})", if_true, if_false)};
  }

  [[nodiscard]] Around replacing(const std::string& condition, const std::string& other) const override {
    return {fmt::format("(if {} {{ ({}) }} else {{ (", condition, rust::in_one_line(other)), ") })"};
  }

  [[nodiscard]] std::optional<Around> body_switch(const ChangedBody& body) const override {
    return rust::body_switch(body, is_on(body.slot, "true"));
  }

  [[nodiscard]] std::string compiling_line(const std::string& command) const override {
    return with_test_flag(command, "cargo", "--no-run");
  }

  [[nodiscard]] Splice runtime(const Source& source, std::size_t,
                               const std::string& settings) const override {
    return {.offset = source.bytes.size(),
            .text = with_settings(replace_all(embedded::rust_runtime(), "ALLOWED_LINTS", allowed_lints),
                                  settings)};
  }

  /// A module within the file needs the runtime's name. A probe makes a `const fn` a plain one, which builds
  /// unless the compiler evaluates it.
  static void adapt_items(FileChange& change, const std::vector<Insertion>& insertions) {
    const rust::Syntax syntax = rust::parse(change.source->bytes);
    std::map<std::size_t, Splice> splices;
    for (const Insertion& insertion : insertions) {
      if (insertion.source != change.source) continue;
      if (!insertion.keeps_warnings) splices[insertion.prologue] = {insertion.prologue, 0, allowed_lints};
      for_each_around(syntax.root, insertion.range, [&](const Node& node) {
        if (node.kind == "mod_item")
          splices[node.range.end - 1] = {node.range.end - 1, 0,
                                         " #[allow(unused_imports)] use super::reproof_switch; "};
        if (const auto word = const_keyword(node))
          splices[word->end] = {word->begin, word->end - word->begin, " "};
      });
    }
    // From the end, since each goes before any other at its offset.
    for (auto splice = splices.rbegin(); splice != splices.rend(); ++splice)
      add_splice(change, splice->second);
  }

  void complete(Mutant& mutant, const std::vector<Insertion>& insertions) const override {
    std::set<std::shared_ptr<const Source>> above;
    for (const Insertion& insertion : insertions)
      above.insert(insertion.includers.begin(), insertion.includers.end());
    const bool is_2024 =
        std::ranges::any_of(above, [](const auto& source) { return names_edition_2024(*source); });
    for (FileChange& change : mutant.changes) {
      std::string& runtime = change.splices.back().text;
      runtime = replace_all(
          replace_all(runtime, "UNSAFE_BLOCK", is_2024 ? "unsafe" : ""), "UNSAFE_SECTION",
          fmt::format(fmt::runtime(is_2024 ? "unsafe({})" : "{}"), R"(link_section = ".init_array")"));
      const auto needs_bait = [&](const Insertion& insertion) {
        return insertion.source == change.source && rust::may_hide_a_lint(insertion);
      };
      if (std::ranges::any_of(insertions, needs_bait)) runtime += rust::lint_bait;
      adapt_items(change, insertions);
    }
    for (const auto& source : above) {
      const auto is_its = [&](const FileChange& change) { return change.source->file == source->file; };
      if (!forbids_in(*source).empty() && std::ranges::none_of(mutant.changes, is_its))
        mutant.changes.push_back({source});
    }
    for (FileChange& change : mutant.changes) {
      for (const std::size_t offset : forbids_in(*change.source))
        add_splice(change, {offset, std::string_view("forbid").size(), "deny"});
    }
  }

  [[nodiscard]] std::set<std::size_t> blamed_slots(const std::vector<Insertion>& insertions,
                                                   std::string_view build_output) const override {
    std::set<std::size_t> slots;
    if (rust::has_error_in_bait(build_output)) {
      for (const Insertion& insertion : insertions) {
        if (rust::may_hide_a_lint(insertion)) slots.insert(insertion.slot);
      }
    }
    // A constant calls a function that a probe has made plain.
    if (contains(build_output, "[E0015]")) {
      for (const Insertion& insertion : insertions) {
        for_each_around(rust::parse(insertion.source->bytes).root, insertion.range, [&](const Node& node) {
          if (const_keyword(node) && contains(build_output, node["name"].text)) slots.insert(insertion.slot);
        });
      }
    }
    return slots.empty() ? CompiledLanguage::blamed_slots(insertions, build_output) : slots;
  }

  [[nodiscard]] std::vector<ErrorPlace> errors_in(std::string_view build_output) const override {
    std::vector<ErrorPlace> errors;
    bool follows_error = false;
    const std::string plain = without_colours(build_output);
    for (const std::string_view line : split_lines(plain)) {
      const bool is_place = follows_error && trim(line).starts_with("--> ");
      // With `--message-format short`, the place opens the line.
      auto place = error_place_in(is_place ? trim(line).substr(4) : contains(line, ": error") ? line : "");
      if (place) errors.push_back(std::move(*place));
      follows_error = line.starts_with("error");
    }
    return errors;
  }

  [[nodiscard]] bool counts_characters() const override { return true; }
};

}  // namespace

const Language& rust_language() {
  static const Rust language;
  return language;
}

}  // namespace reproof::scan
