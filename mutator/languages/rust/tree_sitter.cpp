#include <tree_sitter/api.h>

#include <memory>

#include "mutator/languages/rust/syntax.hpp"
#include "support/error.hpp"

extern "C" const TSLanguage* tree_sitter_rust();

namespace reproof::scan::rust {
namespace {

Node node_at(TSTreeCursor& cursor, std::string_view text, std::vector<Range>& comments, int depth) {
  // Deeper code is left out, so that no walk of the tree runs out of stack.
  constexpr int deepest = 500;
  const TSNode own = ts_tree_cursor_current_node(&cursor);
  const char* field = ts_tree_cursor_current_field_name(&cursor);
  const Range range{ts_node_start_byte(own), ts_node_end_byte(own)};
  Node node{.kind = depth < deepest ? ts_node_type(own) : "ERROR",
            .field = field == nullptr ? "" : field,
            .text = text.substr(range.begin, range.end - range.begin),
            .range = range,
            .is_token = !ts_node_is_named(own),
            .has_error = ts_node_has_error(own)};
  if (depth == deepest || !ts_tree_cursor_goto_first_child(&cursor)) return node;
  do {
    Node child = node_at(cursor, text, comments, depth + 1);
    if (child.is({"line_comment", "block_comment"})) {
      comments.push_back(child.range);
    } else {
      node.children.push_back(std::move(child));
    }
  } while (ts_tree_cursor_goto_next_sibling(&cursor));
  ts_tree_cursor_goto_parent(&cursor);
  return node;
}

}  // namespace

Syntax parse(std::string_view text) {
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(), ts_parser_delete);
  if (!ts_parser_set_language(parser.get(), tree_sitter_rust()))
    throw Error("the installed tree-sitter library does not take reproof's grammar of Rust");
  const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree(
      ts_parser_parse_string(parser.get(), nullptr, text.data(), static_cast<std::uint32_t>(text.size())),
      ts_tree_delete);
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree.get()));
  const std::unique_ptr<TSTreeCursor, decltype(&ts_tree_cursor_delete)> owner(&cursor, ts_tree_cursor_delete);
  Syntax syntax;
  syntax.root = node_at(cursor, text, syntax.comments, 0);
  return syntax;
}

}  // namespace reproof::scan::rust
