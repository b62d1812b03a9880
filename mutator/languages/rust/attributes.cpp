#include "mutator/languages/rust/attributes.hpp"

#include <span>

#include "support/text.hpp"

namespace reproof::scan::rust {
namespace {

/// In this order, `all` is the least of its parts and `any` the greatest.
enum class Truth { No, Unknown, Yes };

Truth truth_of(std::span<const Node> predicate, const Configuration& configuration);

/// Of each predicate between the parentheses of a token tree.
std::set<Truth> truths_in(const Node& list, const Configuration& configuration) {
  std::set<Truth> truths;
  if (list.children.empty()) return truths;
  auto begin = list.children.begin() + 1;
  for (auto token = begin; token != list.children.end(); ++token) {
    if (token->text != "," && token->text != ")") continue;
    if (token != begin) truths.insert(truth_of({begin, token}, configuration));
    begin = token + 1;
  }
  return truths;
}

Truth truth_of(std::span<const Node> predicate, const Configuration& configuration) {
  const std::string name(predicate.front().text);
  if (predicate.back().kind == "token_tree") {
    const std::set<Truth> parts = truths_in(predicate.back(), configuration);
    const Truth least = parts.empty() ? Truth::Yes : *parts.begin();
    if (name == "any") return parts.empty() ? Truth::No : *parts.rbegin();
    if (name == "all" || least == Truth::Unknown) return least;
    return least == Truth::Yes ? Truth::No : Truth::Yes;
  }
  std::string option;
  for (const Node& token : predicate) option += token.text;
  if (option == "true" || configuration.options.contains(option)) return Truth::Yes;
  const bool is_known =
      name.starts_with("target_") ||
      contains(" feature test doc doctest miri unix windows debug_assertions panic ", " " + name + " ");
  return is_known || !configuration.has_build_script ? Truth::No : Truth::Unknown;
}

bool mentions_test(const Node& node) {
  return node.text == "test" || std::ranges::any_of(node.children, mentions_test);
}

void apply(const Node& attribute, const Configuration& configuration, Standing& standing) {
  const std::string_view name = attribute.inner().text;
  if (name == "test" || name == "bench" || name == "rstest" || name.ends_with("::test"))
    standing.is_test = true;
  if (contains(attribute.text, "mutants::skip") && name != "doc")
    standing.skipped = "marked #[mutants::skip]";
  if (name != "cfg" || truths_in(attribute["arguments"], configuration) == std::set{Truth::Yes}) return;
  standing.skipped = not_built;
  standing.is_test = standing.is_test || mentions_test(attribute);
}

}  // namespace

bool applies(const Node& arguments, const Configuration& configuration) {
  const auto comma = std::ranges::find(arguments.children, std::string_view(","), &Node::text);
  return comma - arguments.children.begin() > 1 &&
         truth_of({arguments.children.begin() + 1, comma}, configuration) == Truth::Yes;
}

void for_each_child(const Node& parent, Standing standing, const Configuration& configuration,
                    const ChildVisitor& visit) {
  std::vector<const Node*> attributes;
  for (const Node& child : parent.children) {
    if (child.kind == "attribute_item" && !parent.is({"match_arm", "field_initializer"})) {
      attributes.push_back(&child);
    } else if (child.is({"attribute_item", "inner_attribute_item"})) {
      apply(child.inner(), configuration, standing);
    } else if (!child.is_token) {
      Standing own = standing;
      for (const Node* attribute : attributes) apply(attribute->inner(), configuration, own);
      visit(child, own, attributes);
      attributes.clear();
    }
  }
}

}  // namespace reproof::scan::rust
