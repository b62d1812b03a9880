#include "mutator/languages/rust/body_switch.hpp"

#include <fmt/format.h>

#include "mutator/languages/rust/sites.hpp"
#include "support/text.hpp"

namespace reproof::scan::rust {
namespace {

constexpr std::string_view changed_uses_mark = "/*other uses*/";

bool is_use(const Node& node) {
  return node.kind.ends_with("identifier") ||
         node.is({"self", "mutable_specifier", "=", "compound_assignment_expr", "return", "break"}) ||
         (node.kind.ends_with("string_literal") && contains(node.text, "{"));
}

void find_uses(const Node& node, std::vector<Range>& uses) {
  if (is_use(node)) uses.push_back(node.kind == "compound_assignment_expr" ? node["left"].range : node.range);
  for (const Node& child : node.children) find_uses(child, uses);
}

/// The compiler may evaluate a `const fn`, and takes the type behind `impl Trait` from the body.
bool can_hold_a_copy(const Node& function) {
  const Node& modifiers =
      function.first([](const Node& child) { return child.kind == "function_modifiers"; });
  return !function.has_error && !modifiers.text.starts_with("const") &&
         !contains(function["return_type"].text, "impl");
}

/// The bait stands at the file's end, where such an attribute does not reach.
bool denies_lints_in_a_part(const Outline& outline) {
  const std::string_view code = outline.text({outline.prologue, outline.source->bytes.size()});
  return contains(code, "deny(") || contains(code, "forbid(");
}

}  // namespace

void outline_bodies(const Node& node, Outline& outline) {
  if (node.kind != "function_item") {
    for (const Node& child : node.children) outline_bodies(child, outline);
  } else if (can_hold_a_copy(node)) {
    outline.bodies.push_back(node["body"].range);
    find_uses(node["body"], outline.uses);
  }
}

std::optional<Around> body_switch(const ChangedBody& body, const std::string& is_on) {
  const std::string_view original = body.original.text(body.range);
  const std::string_view copy = body.mutated.text(body.copy);
  // Rust cannot be told a line, so a copy must add none. With no mutant on, the original runs in that same
  // form, which shows whether a test minds.
  const std::string flat_original = in_one_line(original);
  const std::string flat_copy = in_one_line(copy);
  // A doc test is named after its line.
  const bool renames_tests =
      std::ranges::count(original, '\n') != std::ranges::count(copy, '\n') &&
      contains(std::string_view(body.original.source->bytes).substr(body.range.end), "```");
  const bool has_other_uses = uses_in(body.original, body.range) != uses_in(body.mutated, body.copy);
  if (contains(flat_original + flat_copy, "\n") || renames_tests ||
      (has_other_uses && denies_lints_in_a_part(body.original)))
    return std::nullopt;
  return Around(fmt::format("{}{{ if {} {} else if reproof_switch::is_idle() {} else ",
                            has_other_uses ? changed_uses_mark : "", is_on, flat_copy, flat_original),
                " }");
}

bool may_hide_a_lint(const Insertion& insertion) { return contains(insertion.before, changed_uses_mark); }

bool has_error_in_bait(std::string_view build_output) {
  return std::ranges::any_of(split_lines(build_output), [](std::string_view line) {
    return contains(line, "error") && contains(line, "reproof_bait");
  });
}

}  // namespace reproof::scan::rust
