#include "mutator/languages/c/body_switch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "mutator/languages/c/hidden_errors.hpp"
#include "mutator/languages/c/runtime.hpp"
#include "mutator/languages/c/schemata.hpp"
#include "support/ascii.hpp"
#include "support/number.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// A copy keeps the original's line numbers, which tests may see. So the compiler says which copy it is in.
constexpr std::string_view copy_notice = "reproof compiles copy ";

/// Without the context that both sides share, but with whole words.
Splice narrowed(const Source& source, const Splice& splice) {
  const std::string_view old_text = std::string_view(source.bytes).substr(splice.offset, splice.length);
  const std::string_view new_text = splice.text;
  auto head = static_cast<std::size_t>(std::ranges::mismatch(old_text, new_text).in1 - old_text.begin());
  std::size_t tail = 0;
  while (head + tail < std::min(old_text.size(), new_text.size()) &&
         old_text[old_text.size() - 1 - tail] == new_text[new_text.size() - 1 - tail])
    ++tail;
  while (head > 0 && is_word_byte(old_text[head - 1])) --head;
  while (tail > 0 && is_word_byte(old_text[old_text.size() - tail])) --tail;
  return {.offset = splice.offset + head,
          .length = old_text.size() - head - tail,
          .text = std::string(new_text.substr(head, new_text.size() - head - tail))};
}

const Node* function_holding(const Syntax& syntax, const Splice& splice) {
  for (const Node& function : syntax.functions) {
    if (function.is_constant || function.children.empty()) continue;
    const Node& body = function.children.back();
    if (body.kind == NodeKind::Block && syntax.macro_at(body.range.begin) == nullptr &&
        body.range.begin < splice.offset && splice.offset + splice.length < body.range.end)
      return &function;
  }
  return nullptr;
}

/// It might end the copy early, or change the code that follows.
bool reaches_beyond(std::string_view original, std::string_view copy) {
  const auto depth = [](std::string_view text) {
    return std::ranges::count(text, '{') - std::ranges::count(text, '}');
  };
  const auto changes_later_code = [](std::string_view line) {
    line = trim(line);
    if (!line.starts_with('#')) return false;
    line = trim(line.substr(1));
    return !line.starts_with("if") && !line.starts_with("el") && !line.starts_with("endif");
  };
  const std::size_t comment = copy.rfind("/*");
  return depth(original) != depth(copy) || (comment != copy.npos && copy.find("*/", comment) == copy.npos) ||
         std::ranges::any_of(split_lines(copy), changes_later_code) ||
         std::ranges::any_of(split_lines(original), changes_later_code);
}

void find_labels(const Node& node, const Syntax& syntax, std::vector<std::string>& labels) {
  if (node.kind == NodeKind::Lambda) return;
  const Range first = syntax.token_after(node.range.begin);
  if (node.kind == NodeKind::Label && syntax.text(syntax.token_after(first.end)) == ":" &&
      syntax.text(first) != "default")
    labels.emplace_back(syntax.text(first));
  for (const Node& child : node.children) find_labels(child, syntax, labels);
}

/// A function may define a label only once, unless a block declares it as its own.
std::string local_labels(const Node& body, const Syntax& syntax) {
  std::vector<std::string> labels;
  find_labels(body, syntax, labels);
  if (labels.empty()) return "{\n";
  return fmt::format(
      "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wpedantic\"\n{{ __label__ {};\n"
      "#pragma GCC diagnostic pop\n",
      join(labels, ", "));
}

}  // namespace

std::vector<Insertion> body_switches(const Syntax& syntax, const FileChange& change, std::size_t slot,
                                     bool warnings_may_be_errors) {
  const Source& source = *change.source;
  std::string pragmas;
  std::map<const Node*, std::vector<Splice>> by_function;
  for (const Splice& splice : change.splices) {
    // As a scan's emitted cell has it.
    if (splice.text == with_warnings_off(source.bytes.substr(splice.offset, splice.length))) {
      pragmas = warning_pragmas();
      continue;
    }
    Splice own = narrowed(source, splice);
    const Node* function = function_holding(syntax, own);
    if (function == nullptr) return {};
    by_function[function].push_back(std::move(own));
  }
  std::vector<Insertion> insertions;
  for (const auto& [function, splices] : by_function) {
    const Node& body = function->children.back();
    std::string copy(syntax.text(body.range));
    for (auto splice = splices.rbegin(); splice != splices.rend(); ++splice)
      copy.replace(splice->offset - body.range.begin, splice->length, splice->text);
    if (reaches_beyond(syntax.text(body.range), copy) ||
        may_redeclare_a_parameter(syntax, *function, splices) ||
        (warnings_may_be_errors && may_drop_a_last_use(syntax, *function, splices)))
      return {};
    const std::string before = fmt::format(
        "{{ if (REPROOF_ON({0}, 1)) {{\n#pragma message(\"{1}{0}\")\n{2}#pragma GCC diagnostic push\n{3}"
        "#line {4}\n{5}\n#pragma GCC diagnostic pop\n#pragma message(\"{1}none\")\n}} }} else\n#line {4}\n",
        slot, copy_notice, local_labels(body, syntax), pragmas, syntax.line_at(body.range.begin), copy);
    insertions.push_back({.source = change.source,
                          .range = body.range,
                          .slot = slot,
                          .before = before,
                          .after = " }",
                          .keeps_warnings = true});
  }
  return insertions;
}

std::set<std::size_t> slots_of_broken_copies(std::string_view build_output) {
  std::set<std::size_t> slots;
  std::optional<std::size_t> copy;
  for (const std::string_view line : split_lines(build_output)) {
    if (const std::size_t at = line.find(copy_notice); at != line.npos) {
      copy = leading_number<std::size_t>(line.substr(at + copy_notice.size()));
    } else if (copy && contains(line, "error:")) {
      slots.insert(*copy);
    }
  }
  return slots;
}

}  // namespace reproof::scan
