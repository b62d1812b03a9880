#include "mutator/languages/rust/sites.hpp"

#include <fmt/format.h>

#include "mutator/generate/insertions.hpp"
#include "mutator/languages/rust/body_switch.hpp"
#include "support/text.hpp"

namespace reproof::scan::rust {
namespace {

bool is_among(std::string_view word, std::string_view words) {
  return !word.empty() && contains(words, fmt::format(" {} ", word));
}

std::string_view last_segment(std::string_view path) { return path.substr(path.find_last_of(":.") + 1); }

const Node& unwrapped(const Node& node) {
  return node.is({"parenthesized_expression", "expression_statement"}) ? unwrapped(node.inner()) : node;
}

bool is_logical(const Node& node) {
  return node.kind == "binary_expression" && node["operator"].is({"&&", "||"});
}

bool binds(const Node& condition) { return condition.is({"let_condition", "let_chain"}); }

/// Constants are known by their capitals.
bool is_constant(const Node& node) {
  if (node.is({"identifier", "scoped_identifier"}))
    return std::ranges::none_of(last_segment(node.text), [](char c) { return c >= 'a' && c <= 'z'; });
  if (node.kind == "type_cast_expression") return is_constant(node["value"]);
  const auto is_part = [](const Node& child) { return child.is_token || is_constant(child); };
  return node.kind.ends_with("_literal") ||
         (node.is({"binary_expression", "unary_expression", "parenthesized_expression", "array_expression",
                   "tuple_expression"}) &&
          std::ranges::all_of(node.children, is_part));
}

bool is_pure(const Node& node) {
  if (node.is({"field_expression", "type_cast_expression"})) return is_pure(node["value"]);
  if (node.kind == "call_expression") return node.text.ends_with(".len()") && is_pure(node["function"]);
  return node.is({"identifier", "self"}) || is_constant(node);
}

/// A string has `+`, and no `-`.
bool is_text(const Node& node) {
  return node.is({"string_literal", "reference_expression"}) || node.text.ends_with(".to_string()") ||
         node.text.ends_with(".to_owned()") || node.text.ends_with(".as_str()") ||
         (node.kind == "binary_expression" && (is_text(node["left"]) || is_text(node["right"])));
}

bool leaves(const Node& statement) {
  const Node& node = unwrapped(statement);
  return node.is({"return_expression", "break_expression", "continue_expression"}) ||
         (node.kind == "try_expression" && node.text.starts_with("Err(")) ||
         is_among(last_segment(node["macro"].text), " panic unreachable todo unimplemented bail ") ||
         (node["function"].kind != "field_expression" &&
          is_among(last_segment(node["function"].text), " exit abort "));
}

/// The names of the functions that return `!`.
void find_exits(const Node& node, std::set<std::string_view>& names) {
  if (node["return_type"].kind == "never_type") names.insert(node["name"].text);
  for (const Node& child : node.children) find_exits(child, names);
}

bool only_logs(const Node& block) {
  return !block.inner().kind.empty() && std::ranges::all_of(block.children, [](const Node& child) {
    return child.is_token ||
           is_among(last_segment(unwrapped(child)["macro"].text), " trace debug info warn error ");
  });
}

/// A value of the type that compiles whatever else the file says. Empty if none is known.
std::string default_of(const Node& type) {
  const std::string_view name = last_segment((type.kind == "generic_type" ? type["type"] : type).text);
  if (type.kind == "primitive_type" && name != "char")
    return name == "bool" ? "false" : name[0] == 'f' ? "0.0" : "0";
  if (type.kind == "unit_type") return "()";
  if (type.kind == "reference_type")
    return type.text.ends_with("str") && type["type"].text == "str" && !contains(type.text, "mut ") ? "\"\""
                                                                                                    : "";
  if (type.text == "String" || type.text.starts_with("Vec<")) return fmt::format("{}::new()", name);
  if (name == "Option") return "None";
  const std::string inner = name == "Result" ? default_of(type["type_arguments"].inner()) : "";
  return inner.empty() ? "" : "Ok(" + inner + ")";
}

/// What holds for all the code below a node.
struct Context {
  Standing standing;
  /// Null where the compiler may evaluate the code.
  const Node* function = nullptr;
  /// What `return` can give. Empty in a closure.
  std::string default_value;
  bool in_guard = false;
  bool is_const = false;
  /// The nearest function, `const` or `static`.
  const Node* item = nullptr;
  /// The types and functions around that, as in "List::".
  std::string scope;
};

/// `let x;` must be assigned on every path.
bool declares_without_value(const Node& node, std::string_view name) {
  if (node.kind == "let_declaration" && node["value"].kind.empty()) return node["pattern"].text == name;
  return std::ranges::any_of(node.children,
                             [&](const Node& child) { return declares_without_value(child, name); });
}

// A mutant keeps what it leaves out in its text, so that it compiles under `deny(warnings)`.
class SiteFinder {
 public:
  SiteFinder(Outline& outline, const Configuration& configuration, const Node& root)
      : outline_(outline), configuration_(configuration) {
    find_exits(root, exits_);
    exits_.erase("");
  }

  void visit_children(const Node& parent, Context context) {
    for_each_child(
        parent, context.standing, configuration_,
        [&](const Node& node, Standing standing, const auto& attributes) {
          context.standing = standing;
          if (parent.kind == "block" && attributes.empty()) statement(node, context);
          if (is_among(node.field, " value body ") && parent.is({"match_arm", "closure_expression"}) &&
              node.kind != "block" && context.function != nullptr)
            outline_.points.push_back({ProbePoint::Form::LoneStatement, node.range, node.range});
          const bool is_code = !is_among(
              node.field, " pattern type return_type type_arguments type_parameters parameters length ");
          if (is_code || node.kind == "match_pattern") visit(node, parent, context);
        });
  }

 private:
  [[nodiscard]] bool block_leaves(const Node& block) const {
    return std::ranges::any_of(block.children, [&](const Node& statement) {
      return leaves(statement) || exits_.contains(last_segment(unwrapped(statement)["function"].text));
    });
  }

  void add(const Node& node, const Context& context, Site site) {
    if (context.standing.is_test || context.function == nullptr) return;
    site.range = node.range;
    site.function = context.scope + std::string((*context.function)["name"].text);
    site.in_guard = site.in_guard || context.in_guard;
    site.is_condition = conditions_.contains(&node);
    site.is_fixed = context.is_const;
    if (!context.standing.skipped.empty()) site.skipped = context.standing.skipped;
    outline_.sites.push_back(std::move(site));
  }

  void visit(const Node& node, const Node& parent, Context context) {
    if (node.is({"const_item", "static_item", "enum_item", "const_block"})) context.function = nullptr;
    if (node.is({"const_item", "static_item"})) context.item = &node;
    // The compiler calls no closure.
    if (node.kind == "closure_expression" && context.function == nullptr) context.function = context.item;
    // The compiler may keep a reference to a constant for ever, but not one to a switch's value.
    if (node.kind == "reference_expression" && is_constant(node["value"])) return;
    if (node.is({"impl_item", "trait_item"})) {
      const std::string_view name = node[node.kind == "impl_item" ? "type" : "name"].text;
      context.scope += fmt::format("{}::", last_segment(name.substr(0, name.find('<'))));
    }
    if (node.kind == "function_item") return function(node, context);
    if (node.kind == "if_expression") return if_expression(node, parent, context);
    if (node.is({"closure_expression", "async_block"})) context.default_value.clear();
    if (node.is({"while_expression", "match_pattern"})) condition(node["condition"], context, true);
    if (node.kind == "match_pattern") return match_guard(node, parent, context);
    if (node.kind == "return_expression") returned(node.inner(), context);
    if (node.kind == "token_tree") return note_macro(node, context);
    if (node.kind == "try_expression" && parent.kind != "expression_statement")
      add(node, context, {.in_guard = true, .skipped = "a guard with no value to go on with"});
    if (node.kind == "boolean_literal") add(node, context, {.target = Target::BooleanLiteral});
    if (node.kind == "string_literal" && node.text.starts_with('"'))
      add(node, context, {.target = Target::StringLiteral, .value = node.text.size() > 2});
    if (node.kind == "call_expression" && node["function"]["field"].text == "expect")
      return visit(node["function"], node, context);
    if (node.is({"binary_expression", "unary_expression"})) {
      if (is_constant(node)) return;
      operation(node, parent, context);
    }
    visit_children(node, context);
  }

  void function(const Node& node, const Context& outer) {
    const Node& modifiers = node.first([](const Node& child) { return child.kind == "function_modifiers"; });
    Context context{outer.standing, &node, default_of(node["return_type"])};
    context.item = &node;
    context.scope = outer.scope;
    if (outer.function != nullptr) context.scope += fmt::format("{}::", (*outer.function)["name"].text);
    context.is_const = modifiers.text.starts_with("const");
    if (node.has_error) context.standing.skipped = "syntax that the parser does not know";
    returned(node["body"], context);
    visit_children(node["body"], context);
  }

  /// A macro's text may not be Rust at all, so no switch goes there. A person can still choose a guard in it.
  void note_macro(const Node& tree, const Context& context) {
    const auto closes = [](const Node& token) { return token.text.starts_with('{') || token.text == "=>"; };
    for (auto token = tree.children.begin(); token != tree.children.end(); ++token) {
      note_macro(*token, context);
      if (token->text != "if") continue;
      add(*token, context, {.in_guard = true, .skipped = "inside a macro"});
      const auto end = std::find_if(token, tree.children.end(), closes);
      if (end == tree.children.end() || end == token + 1) continue;
      outline_.ifs.push_back(
          {{token->range.begin, end->range.begin + (end->text == "=>" ? 2 : 1)},
           token[1].text == "let" ? Range() : Range{token[1].range.begin, end[-1].range.end}});
    }
  }

  void condition(const Node& node, const Context& context, bool fires_on) {
    if (node.kind.empty() || binds(node) || is_constant(node)) return;
    conditions_.insert(&unwrapped(node));
    if (contains(node.text, "cfg!(")) return add(node, context, {.skipped = "decided by the build"});
    add(node, context, {.value = fires_on});
    operands(node, context);
  }

  void operands(const Node& outer, const Context& context) {
    const Node& node = unwrapped(outer);
    if (node.kind == "unary_expression") operands(node.inner(), context);
    if (!is_logical(node)) return;
    for (const Node* operand : {&node["left"], &node["right"]}) {
      if (!is_constant(*operand) && (*operand)["operator"].kind != node["operator"].kind)
        add(*operand, context, {.target = Target::Operand, .value = node["operator"].kind == "&&"});
      operands(*operand, context);
    }
  }

  void match_guard(const Node& pattern, const Node& arm, const Context& context) {
    const Node& test = pattern["condition"];
    if (test.kind.empty()) return;
    const Node& keyword = pattern.first([](const Node& child) { return child.kind == "if"; });
    const Node& arrow = arm.first([](const Node& child) { return child.kind == "=>"; });
    outline_.ifs.push_back({{keyword.range.begin, arrow.range.end}, binds(test) ? Range() : test.range});
    visit(test, pattern, context);
  }

  void if_expression(const Node& node, const Node& parent, const Context& outer) {
    const Node& test = node["condition"];
    const Node& then = node["consequence"];
    const Node& otherwise = node["alternative"];
    Context context = outer;
    context.in_guard = block_leaves(then) || block_leaves(otherwise.inner());
    if (otherwise.kind.empty() && only_logs(then)) context.standing.skipped = "only logs";
    IfStatement statement{{node.range.begin, then.range.begin + 1}, test.range};
    if (!binds(test)) {
      condition(test, context, !context.in_guard || block_leaves(then));
      if (parent.kind == "else_clause" && context.function != nullptr)
        outline_.points.push_back({ProbePoint::Form::Expression, node.range, test.range});
    } else if (statement.condition = {}; otherwise.kind.empty()) {
      // What a pattern binds is used in its block, so only that block can be switched off.
      statement.removed = fmt::format("if false {{ {} }}", node.text);
      statement.whole = node.range;
      add(node, context,
          {.only = "never_fire",
           .replacement = fmt::format("if {} {{ if false {} }}", test.text, then.text),
           .own_switch = {fmt::format("if {} {{ if {} {{}} }} else {{ ", switch_test, in_one_line(test.text)),
                          " }"}});
    } else {
      add(node, context, {.skipped = "a guard with no value to go on with"});
    }
    outline_.ifs.push_back(std::move(statement));
    visit(test, node, context);
    context.in_guard = false;
    visit_children(then, context);
    visit_children(otherwise, context);
  }

  void operation(const Node& node, const Node& parent, const Context& context) {
    if (node.kind == "unary_expression") {
      const Node& token = node.children.front();
      // There is no unary `+`.
      return add(node, context,
                 {.target = Target::PrefixOperator,
                  .token = token.range,
                  .op = std::string(token.text),
                  .replacement = std::string(node.inner().text)});
    }
    const Node& left = node["left"];
    const Node& right = node["right"];
    Site site{.target = Target::BinaryOperator,
              .token = node["operator"].range,
              .op = std::string(node["operator"].text),
              .left = left.range,
              .right = right.range,
              .is_pure = is_pure(left) && is_pure(right),
              // After a type, `<` would open its arguments.
              .has_open_left = contains(left.text, " as ")};
    if (is_logical(node)) {
      site.target = Target::LogicalOperator;
      site.replacement = fmt::format("({}) {} ({})", left.text, site.op == "&&" ? "||" : "&&", right.text);
      if (parent.is({"binary_expression", "let_chain"})) site.replacement = "(" + site.replacement + ")";
    }
    if ((site.op == "+" && is_text(node)) || (site.op == "*" && right.text == "0")) return;
    add(node, context, std::move(site));
  }

  /// For each expression that gives the function's value.
  void returned(const Node& node, const Context& context) {
    if (context.default_value.empty() || context.default_value == "()" || node.kind.empty() || leaves(node))
      return;
    if (node.is({"block", "match_block", "else_clause", "expression_statement"})) {
      const Node* last = nullptr;
      for_each_child(node, context.standing, configuration_,
                     [&](const Node& child, Standing, const auto& attributes) {
                       last = attributes.empty() ? &child : nullptr;
                       if (child.kind == "match_arm" && child.inner().kind != "attribute_item")
                         returned(child["value"], context);
                     });
      if (last != nullptr && last->kind != "match_arm" && !last->text.ends_with(';'))
        returned(*last, context);
    } else if (node.is({"if_expression", "match_expression"})) {
      for (const char* part : {"consequence", "alternative", "body"}) returned(node[part], context);
    } else if (!node.is({"boolean_literal", "string_literal", "loop_expression", "unsafe_block"}) &&
               !node.kind.ends_with("_item") && node.text != context.default_value && node.text != "vec![]") {
      add(node, context,
          {.target = Target::ReturnValue,
           .replacement = fmt::format("if true {{ {} }} else {{ {} }}", context.default_value, node.text),
           .own_switch = {fmt::format("if {} {{ {} }} else {{ ", switch_test, context.default_value), " }"}});
    }
  }

  void statement(const Node& node, const Context& context) {
    if (context.function == nullptr || node.kind.ends_with("_item") ||
        node.is({"label", "use_declaration", "macro_definition", "empty_statement"}))
      return;
    outline_.points.push_back({ProbePoint::Form::Statement, node.range, node.range});
    if (const Node& otherwise = node["alternative"];
        node.kind == "let_declaration" && !otherwise.kind.empty()) {
      add(node, context,
          {.in_guard = true,
           .only = "always_fire",
           .replacement = fmt::format("if true {} {}", otherwise.text, node.text),
           .own_switch = {fmt::format("if {} {} ", switch_test, in_one_line(otherwise.text)), ""}});
    }
    if (node.kind != "expression_statement" || leaves(node)) return;
    const Node& inner = node.inner();
    if (inner.kind == "try_expression" && inner.inner().kind != "macro_invocation") {
      const std::string ignored = fmt::format("let _ = {};", inner.inner().text);
      add(node, context,
          {.in_guard = true,
           .only = "never_fire",
           .replacement = ignored,
           .own_switch = {fmt::format("if {} {{ {} }} else {{ ", switch_test, in_one_line(ignored)), " }"}});
    }
    const bool assigns = inner.is({"assignment_expression", "compound_assignment_expr"}) &&
                         !declares_without_value(*context.function, inner["left"].text);
    if (assigns || inner.is({"call_expression", "await_expression"})) {
      add(node, context,
          {.target = assigns ? Target::Assignment : Target::VoidCall,
           .replacement = fmt::format("if false {{ {} }}", node.text),
           .own_switch = {fmt::format("if !{} {{ ", switch_test), " }"}});
    }
  }

  Outline& outline_;
  const Configuration& configuration_;
  std::set<const Node*> conditions_;
  std::set<std::string_view> exits_;
};

bool has_string_of_lines(const Node& node) {
  return node.kind.ends_with("string_literal") ? contains(node.text, "\n")
                                               : std::ranges::any_of(node.children, has_string_of_lines);
}

}  // namespace

Outline outline_of(const std::shared_ptr<const Source>& source, const Module& module) {
  Syntax syntax = parse(source->bytes);
  Outline outline{source, text_start(source->bytes), std::move(syntax.comments)};
  for (const Node& child : syntax.root.children) {
    if (child.kind == "inner_attribute_item") outline.prologue = child.range.end;
    if (child.kind == "shebang")
      outline.prologue = std::min(source->bytes.find('\n'), source->bytes.size() - 1) + 1;
  }
  SiteFinder(outline, module.configuration, syntax.root).visit_children(syntax.root, {module.standing});
  outline_bodies(syntax.root, outline);
  return outline;
}

std::string in_one_line(std::string_view code) {
  std::string line(code);
  if (!contains(code, "\n")) return line;
  const Syntax syntax = parse(code);
  if (has_string_of_lines(syntax.root)) return line;
  for (const Range& comment : syntax.comments)
    line.replace(comment.begin, comment.end - comment.begin, comment.end - comment.begin, ' ');
  return replace_all(replace_all(line, "\r", ""), "\n", " ");
}

}  // namespace reproof::scan::rust
