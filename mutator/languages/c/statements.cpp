#include "mutator/languages/c/statements.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace reproof::scan {
namespace {

/// "LogWarning" and "LOG_WARNING" both give "log" and "warning".
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  bool after_lower = false;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isalpha(byte) == 0 || (after_lower && std::isupper(byte) != 0)) words.emplace_back();
    if (std::isalpha(byte) != 0) words.back() += static_cast<char>(std::tolower(byte));
    after_lower = std::islower(byte) != 0;
  }
  return words;
}

bool is_logger(std::string_view name) {
  static const std::set<std::string, std::less<>> openers{"log",  "logger", "spdlog", "syslog", "perror",
                                                          "cerr", "clog",   "dlog",   "vlog",   "trace"};
  static const std::set<std::string, std::less<>> levels{
      "", "debug", "info", "warn", "warning", "error", "trace", "msg", "if", "message", "printf", "f"};
  const std::vector<std::string> words = words_of(name);
  const auto opener = std::ranges::find_if(words, [](const std::string& w) { return openers.contains(w); });
  // `log_append` may be a database's, and `append_log` too.
  const bool is_prefixed =
      opener != words.begin() && std::isupper(static_cast<unsigned char>(name.back())) == 0;
  return opener != words.end() && !is_prefixed &&
         std::all_of(opener + 1, words.end(), [](const std::string& w) { return levels.contains(w); });
}

bool holds_jump(const Node& node) {
  return node.kind == NodeKind::Jump || std::ranges::any_of(node.children, holds_jump);
}

}  // namespace

bool names_an_assertion(std::string_view name) {
  return std::ranges::any_of(words_of(name), [](const std::string& word) {
    return word.ends_with("assert") || word == "assertion" || word == "dcheck" || word == "assume" ||
           word == "unreachable";
  });
}

bool is_guard_in_macro(const Node& node, const Syntax& syntax) {
  const Range* call = syntax.macro_at(node.range.begin);
  // A choice that only begins with a macro is written in the file.
  const bool is_in_call = call != nullptr && (node.kind == NodeKind::If ||
                                              (node.kind == NodeKind::Choice && call->holds(node.range)));
  // `assert_return` hands an error to its caller, as any guard does.
  return is_in_call && std::ranges::any_of(node.children, leaves) &&
         (!names_an_assertion(syntax.text(syntax.token_after(call->begin))) || holds_jump(node));
}

bool leaves(const Node& statement) {
  const Node& node = statement.bare();
  if (node.kind == NodeKind::Jump || node.kind == NodeKind::Throw) return true;
  if (node.does_not_return && node.kind != NodeKind::Call) return leaves(node.children.back());
  if (node.does_not_return) return !names_an_assertion(node.name);
  if (node.children.empty()) return false;
  if (node.kind == NodeKind::Binary) return node.name == "," && leaves(node.children.back());
  // A macro's `do { … } while (0)`.
  if (node.kind == NodeKind::Do) return node.children.back().is_constant && leaves(node.children.front());
  if (node.kind == NodeKind::Block) return std::ranges::any_of(node.children, leaves);
  // `[[unlikely]] return`.
  const bool is_attributed = node.kind == NodeKind::OtherStatement && node.children.size() == 1;
  return (is_attributed || node.kind == NodeKind::Label) && leaves(node.children.back());
}

bool only_logs(const Node& statement, const Syntax& syntax) {
  const Range* macro = syntax.macro_at(statement.range.begin);
  if (statement.kind == NodeKind::Block && macro == nullptr) {
    return !statement.children.empty() && std::ranges::all_of(statement.children, [&](const Node& child) {
      return only_logs(child, syntax);
    });
  }
  if ((!statement.is_expression() && macro == nullptr) || leaves(statement)) return false;
  bool names_logger = false;
  std::string_view last_name;
  for (const Range& token : syntax.tokens_in(statement.range)) {
    const std::string_view text = syntax.text(token);
    if (text == "(" || text == "<<") {
      static const std::set<std::string_view> container_verbs{"push_back", "emplace_back", "append", "insert",
                                                              "clear",     "push",         "erase"};
      return (names_logger && !container_verbs.contains(last_name)) ||
             (last_name.ends_with("printf") && syntax.text(syntax.token_after(token.end)) == "stderr");
    }
    if (text == "::" || text == "." || text == "->") continue;
    if (std::isalpha(static_cast<unsigned char>(text.front())) == 0 && text.front() != '_') break;
    names_logger = names_logger || is_logger(text);
    last_name = text;
  }
  return false;
}

const Node* condition_of(const Node& node, const Syntax& syntax) {
  if (node.children.empty()) return nullptr;
  if (node.kind == NodeKind::Choice) {
    const Node& first = node.children.front();
    return syntax.text(syntax.token_after(first.range.end)) == "?" ? &first : nullptr;
  }
  if (syntax.macro_at(node.range.begin) != nullptr) return nullptr;
  const std::string_view closer = node.kind == NodeKind::For ? ";" : ")";
  for (const Node& child : node.children) {
    const std::string_view before = syntax.text(syntax.token_before(child.range.begin));
    const bool opens = before == ";" || (before == "(" && node.kind != NodeKind::For);
    if ((child.is_expression() || child.kind == NodeKind::Variable) && opens &&
        syntax.text(syntax.token_after(child.range.end)) == closer) {
      return &child;
    }
  }
  return nullptr;
}

bool is_unevaluated(const Node& node, const Syntax& syntax) {
  static const std::set<std::string_view> keywords{"decltype", "typeof",        "__typeof__",
                                                   "requires", "static_assert", "_Static_assert"};
  const Range before = syntax.token_before(node.range.begin);
  const bool follows_keyword =
      syntax.text(before) == "(" && keywords.contains(syntax.text(syntax.token_before(before.begin)));
  return node.is_expression() &&
         (follows_keyword || keywords.contains(syntax.text(syntax.token_after(node.range.begin))));
}

bool is_substatement(const Node& parent, const Node& child, const Syntax& syntax) {
  if (parent.is_expression() || parent.kind < NodeKind::Block || child.kind < NodeKind::Block) return false;
  if (parent.kind == NodeKind::Block) return true;
  if (parent.kind == NodeKind::Label) return &child == &parent.children.back();
  const std::string_view before = syntax.text(syntax.token_before(child.range.begin));
  return parent.kind != NodeKind::Jump && (before == ")" || before == "else" || before == "do");
}

}  // namespace reproof::scan
