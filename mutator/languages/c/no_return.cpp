#include "mutator/languages/c/no_return.hpp"

#include <algorithm>

#include "mutator/languages/c/nodes.hpp"
#include "support/text.hpp"

namespace reproof::scan {
namespace {

/// GCC's attribute is part of the type. Within parentheses, it is a parameter's.
bool type_says_so(CXCursor callee) {
  const Libclang& clang = libclang();
  const std::string type =
      clang.take(clang.getTypeSpelling(clang.getCanonicalType(clang.getCursorType(callee))));
  const std::size_t at = type.rfind("__attribute__((noreturn))");
  const std::string_view before = std::string_view(type).substr(0, at);
  return at != type.npos && std::ranges::count(before, '(') == std::ranges::count(before, ')');
}

bool declaration_says_so(CXCursor callee) {
  if (libclang().Cursor_hasAttrs(callee) == 0) return false;
  const std::string text = declaration_of(callee);
  return contains(text, "noreturn]]") || contains(text, "noreturn__]]") || contains(text, "_Noreturn");
}

bool holds_return(CXCursor cursor) {
  return cursor.kind == CXCursor_ReturnStmt || std::ranges::any_of(children_of(cursor), holds_return);
}

/// `depth` is how many more bodies may be looked into.
bool ends_for_good(CXCursor code, int depth) {
  const Libclang& clang = libclang();
  if (code.kind == CXCursor_CXXThrowExpr) return true;
  if (code.kind == CXCursor_CompoundStmt || code.kind == CXCursor_UnexposedExpr) {
    const std::vector<CXCursor> parts = children_of(code);
    return !parts.empty() && ends_for_good(parts.back(), depth);
  }
  if (code.kind != CXCursor_CallExpr) return false;
  const CXCursor callee = clang.getCursorReferenced(code);
  if (clang.isDeclaration(callee.kind) == 0) return false;
  if (type_says_so(callee) || declaration_says_so(callee) ||
      declaration_says_so(clang.getCanonicalCursor(callee)))
    return true;
  const CXCursor definition = clang.getCursorDefinition(callee);
  if (depth == 0 || !is_function(definition.kind) || clang.CXXMethod_isVirtual(callee) != 0) return false;
  const std::vector<CXCursor> parts = children_of(definition);
  return !parts.empty() && parts.back().kind == CXCursor_CompoundStmt &&
         ends_for_good(parts.back(), depth - 1) && !holds_return(parts.back());
}

}  // namespace

bool does_not_return(CXCursor call) { return ends_for_good(call, 3); }

}  // namespace reproof::scan
